"""Pictures. A tree becomes cards, cards become shapes, and each format draws those."""
