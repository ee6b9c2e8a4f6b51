# Prints each of the $wanted lines that its place among the $heard does not match. A line may have
# gained keys.
def has_all($wanted):
  . as $heard
  | type == ($wanted | type) and
    if type == "object" or type == "array" then
      (type == "object" or length == ($wanted | length)) and
      all($wanted | keys[]; . as $key | $heard[$key] | has_all($wanted[$key]))
    else
      . == $wanted or $wanted == "…"
    end;

range($wanted | length) as $i
| select($heard[$i] | has_all($wanted[$i]) | not)
| {wanted: $wanted[$i], heard: $heard[$i]}
