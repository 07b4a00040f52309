# docs/gallery.md, from costs.json and the lists in $filters, $presets and $examples.

def milliseconds:
  if . == null then "not measured"
  elif . < 1 then "\(. * 1000 | round) µs"
  elif . < 10 then "\(. * 100 | round / 100) ms"
  else "\(. * 10 | round / 10) ms" end;

def cost($name; $kind):
  "CUDA: \(.cuda.costs[$name][$kind].ms | milliseconds)<br>"
  + "CPU: \(.cpu.costs[$name][$kind].ms | milliseconds)";

# The benchmark has no worst case for a filter whose arguments do not change its cost.
def worst_cost($name):
  (.cuda.costs[$name] // .cpu.costs[$name]) as $rows
  | .cpu.costs[$name].worst.chain as $on_cpu
  | if $rows.worst then "`\($rows.worst.chain)`<br>" + cost($name; "worst")
      + (if $on_cpu and $on_cpu != $rows.worst.chain then ", with `\($on_cpu)`" else "" end)
    elif $rows then "The same"
    else "not measured" end;

def picture: "![\(.)](images/gallery/\(.).jpg)";

def describe:
  ["`\(.usage)`", .help,
   (.arguments[] | "\(.name): \(.range)" + if .default then ", default \(.default)" else "" end),
   ($examples[0].chains[.name] // empty | "Shown: `\(.)`")]
  | join("<br>");

def kinds: reduce $filters[0][].kind as $kind ([]; if .[-1] == $kind then . else . + [$kind] end);

. as $costs |
"# Gallery

<!-- Written by make gallery, from tests/gallery/. -->

Every filter and preset on this frame of the demo. A filter is at its defaults unless its row shows a
chain. [Filters](filters.md) defines the results, and [settings](settings.md) has your own presets.
The filters for calls are shown on drawn people instead, with the input above the result.

\("none" | picture)

A cost is the median time for one 1920x1080 colour frame in `make bench-filters`, on CUDA and on one CPU
thread. The worst case has the costliest arguments in range, but for two: `scale` costs in proportion to its
result's pixels and is shown up to 4K, and `chromakey` is not timed with a picture behind. No cost includes
decoding a video backdrop. A figure whose rounds spread by more than a third is left out.

- GPU: \(.cuda.machine // "not measured")
- CPU: \(.cpu.machine // "not measured")

`make gallery` draws this page, and `make gallery-costs CPU_REPORT=FILE CUDA_REPORT=FILE` takes its costs
from the benchmark's JSON.

## Presets

| Picture | Key | Preset | Cost |
|---|---|---|---|",
($presets[0][] | .name as $name
  | "| \(.name | picture) | \(.key // "") | `\(.name)`<br>\(.help)<br>`\(.chain)` | "
    + "\($costs | cost($name; "preset")) |"),
(kinds[] as $kind
  | "\n## \($kind)\n\n| Picture | Filter | Cost | Worst case |\n|---|---|---|---|",
    ($filters[0][] | select(.kind == $kind) | .name as $name
      | "| \(.name | picture) | \(describe) | \($costs | cost($name; "default")) | "
        + "\($costs | worst_cost($name)) |"))
