"""Write rpart_trees.json: what rpart makes of seeded tables. It needs R, rpart and jsonlite.

    PYTHONPATH=tests python tests/stored/ask_rpart.py

A fit is kept only if reversing the order of the columns, numbers, categories and classes changes
nothing, so that no tie decides it. dtlab plays no part in that choice.
"""

import json
import subprocess
from itertools import product
from pathlib import Path

from seeded import messy_table

FIT = """
table <- read.csv(file("stdin"), stringsAsFactors = TRUE)
fit <- function(table) {
  tree <- rpart::rpart(y ~ ., table, cp = 0, minsplit = 2, minbucket = 1, maxdepth = %d,
                       maxsurrogate = 0, xval = 0)
  answers <- if (is.factor(table$y)) as.character(predict(tree, type = "class")) else predict(tree)
  list(root = as.character(tree$frame$var[1]), gain = unname(tree$splits[1, "improve"]),
       predictions = unname(answers), cp_table = unname(tree$cptable))
}
mirrored <- rev(table)
mirrored[] <- lapply(mirrored, function(x) if (is.factor(x)) factor(x, rev(levels(x))) else -x)
if (!is.factor(table$y)) mirrored$y <- table$y
if (isTRUE(all.equal(fit(table), fit(mirrored)))) {
  cat(jsonlite::toJSON(fit(table), auto_unbox = TRUE, digits = 10))
}
"""

if __name__ == "__main__":
    lines = []
    for seed, classes, depth in product(range(6), (0, 2, 3), (2, 3, 4)):
        source = [seed, 80, classes, 0]
        rows = messy_table(*source).to_csv(index=False)
        command = ["Rscript", "-e", FIT % depth]
        if said := subprocess.check_output(command, input=rows, encoding="utf-8"):
            lines.append(json.dumps({"table": source, "depth": depth, **json.loads(said)}))
    text = "[\n" + ",\n".join(lines) + "\n]\n"
    Path(__file__).with_name("rpart_trees.json").write_text(text, encoding="utf-8")
