inferplan_library(io PUBLIC inferplan_core Qt6::Core nlohmann_json::nlohmann_json
    PRIVATE ONNX::onnx_proto yaml-cpp::yaml-cpp Unistring::unistring)

file(GLOB_RECURSE dataFiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/*.json ${PROJECT_SOURCE_DIR}/data/*.yaml)
list(FILTER dataFiles EXCLUDE REGEX "\\.schema\\.json$")
qt_add_resources(inferplan_io data PREFIX /data BASE ${PROJECT_SOURCE_DIR}/data FILES ${dataFiles})
