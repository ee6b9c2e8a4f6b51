# Each key of a JSON line as `PATH TYPE`, such as `.tests[].line number`. Where the line has a
# `kind`, that comes first.
. as $line
| paths(. != null) as $path
| ($line.kind // "")
  + ($path | map(if type == "number" then "[]" else "." + . end) | join(""))
  + " " + ($line | getpath($path) | type)
