# Lists what the input lacks of $shapes[0][$name]. A shape is an object of shapes, an array of one
# shape, or type names with | between them. Further fields are no fault.

# Each place that the shape names, and whether the input fits it there.
def visit($shape; $path):
    if ($shape | type) == "string" then
        {$path, fits: (type | IN($shape | split("|")[]))}
    elif type != ($shape | type) then
        {$path, fits: false}
    elif type == "array" then
        .[] | visit($shape[0]; $path + [0])
    else
        ($shape | keys[]) as $key
        | if has($key) then .[$key] | visit($shape[$key]; $path + [$key])
          else {path: ($path + [$key]), fits: false} end
    end;

# A place inside an empty array was never seen, and so proves nothing.
$shapes[0][$name] as $shape
| [visit($shape; [])] as $seen
| [$seen[] | select(.fits | not).path] + ([$shape | paths(strings)] - [$seen[].path])
| unique[]
| "\($name): \(map(tostring) | join(".")) is missing, or has another type"
