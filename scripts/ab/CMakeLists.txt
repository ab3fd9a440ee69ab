add_executable(slipstream-ab
  main.c journal.c
  base/escape.c base/hash.c base/mapping.c base/pattern.c base/support.c
  text/figure.c text/labels.c text/lines.c text/roles.c text/timestamps.c text/tokens.c
  compare/clocks.c compare/evidence.c compare/filter.c compare/findings.c compare/index.c
  compare/judge.c compare/matching.c compare/outputs.c compare/runs.c compare/shuffle.c
  compare/statuses.c compare/structure.c compare/text.c compare/tolerance.c compare/values.c
  compare/walker.c
  results/activity.c results/arm_policy.c results/chart.c results/json.c results/markdown.c
  results/measures.c results/results.c results/statistics.c results/text.c)
target_include_directories(slipstream-ab PRIVATE . ${PROJECT_SOURCE_DIR}/policy/src)
target_link_libraries(slipstream-ab PRIVATE report_reader m)
set_target_properties(slipstream-ab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
