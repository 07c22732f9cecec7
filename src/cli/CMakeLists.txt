inferplan_library(cli COLD PUBLIC inferplan_io inferplan_present
    PRIVATE inferplan_report Qt6::Widgets CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(inferplan-cli main.cpp)
target_link_libraries(inferplan-cli PRIVATE inferplan_cli)
