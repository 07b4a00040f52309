# Replace the "cpu" and "cuda" halves of costs.json from the reports in $cpu and $cuda. Each half is
# {machine, costs: {NAME: {"default" or "worst" or "preset": {chain, ms}}}}.

def max_spread_pct: 33;

def without_folders: gsub("[^=:,]*/"; "");

def is_sound: .verified == true and .spread_pct != null and .spread_pct <= max_spread_pct;

# Of several candidates for a worst case, the slowest comes last and stays.
def half($backend; $machine):
  [.results[] | select(.backend == $backend and .kernel != "bus-limit"
    and .width == 1920 and .height == 1080 and ($backend == "cuda" or .threads == 1))]
  | if any(is_sound) then . else error("the report has no steady, verified \($backend) result") end
  | {machine: $machine,
     costs: (reduce sort_by(.frame_ms.p50)[] as $row ({}; .[$row.name][$row.kind] =
       {chain: ($row.chain | without_folders),
        ms: (if $row | is_sound then $row.frame_ms.p50 else null end)}))};

. + ([($cpu[] | {cpu: half("cpu"; .host.cpu)}),
      ($cuda[] | {cuda: half("cuda"; .gpus[.gpu // 0].name)})] | add)
