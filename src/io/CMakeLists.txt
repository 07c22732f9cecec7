file(GLOB_RECURSE dataFiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/*.json)
set(embedScript ${PROJECT_SOURCE_DIR}/packaging/cmake/embed.cmake)
set(embeddedSource ${CMAKE_CURRENT_BINARY_DIR}/embeddeddata.cpp)
add_custom_command(OUTPUT ${embeddedSource}
    COMMAND ${CMAKE_COMMAND} -DDATA_DIR=${PROJECT_SOURCE_DIR}/data -DOUTPUT=${embeddedSource} -P ${embedScript}
    DEPENDS ${dataFiles} ${embedScript}
    COMMENT "Embedding data/"
    VERBATIM)

inferplan_library(io PUBLIC inferplan_core Qt6::Core nlohmann_json::nlohmann_json
    PRIVATE ONNX::onnx_proto yaml-cpp::yaml-cpp Unistring::unistring)
target_sources(inferplan_io PRIVATE ${embeddedSource})
