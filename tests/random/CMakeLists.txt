add_executable(app_random
  actions.c buffers.c generate.c listing.c main.c order.c peers.c remedies.c run.c shrink.c
  streams.c trial.c work.c)
target_link_libraries(app_random PRIVATE app_checks app_gpu Threads::Threads)
set_target_properties(app_random PROPERTIES
  OUTPUT_NAME random
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/apps)
