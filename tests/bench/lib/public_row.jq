# One row of the table of public programs, from the JSON that "slipstream ab" exports.

def fixed($places):
    (. * pow(10; $places) | round | tostring) as $digits
    | ("0" * ($places + 1 - ($digits | length)) // "") + $digits
    | .[:-$places] + "." + .[-$places:];

def three_digits:
    fixed(if . > 0 then [2 - (log10 | floor), 1] | max else 1 end);

def shown(format): if . == null then "" else format end;

def speed_up: .speedup.ratio | shown(fixed(2) + "x");

def loop_time: .unit as $unit | .mean | shown(three_digits + ($unit | shown(" " + .)));

def has_one_digit: all(.values[]; tostring | test("^[0.]*[1-9]?(e|$)"));

def outcome:
    (.arms[0].exit_statuses - [0]) as $failures
    | if $failures != [] then "exit status \($failures[0])"
      elif .arms[1].report.intercepted | not then "no CUDA call seen"
      else {agree: "agrees", differ: "differs", unknown: "cannot tell"}[.arms[1].verdict]
      end;

.arms as [$plain, $shim]
| [
    $name,
    (.runs | tostring),
    ($plain, $shim | .time.mean | shown(fixed(3))),
    ($shim.time | speed_up),
    ($shim.time.speedup | shown("\(.low | fixed(2)) to \(.high | fixed(2))")),
    ($plain, $shim | .figure | loop_time),
    ($shim.figure | shown(if has_one_digit then "" else speed_up end)),
    outcome
]
| "| " + join(" | ") + " |"
