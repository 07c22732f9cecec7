add_library(inferplan_options INTERFACE)
target_include_directories(inferplan_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
if(NOT MSVC)
    target_compile_options(inferplan_options INTERFACE
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow
        -Wno-sign-conversion -Wno-missing-field-initializers
        -fno-math-errno
        $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> # False alarms in std::string: GCC bug 105329.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # A unity build makes GCC take every source for a header.
        $<$<BOOL:${INFERPLAN_WERROR}>:-Werror>)
endif()
if(INFERPLAN_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -UNDEBUG)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(${sanitizers})
endif()

# Most of a small file's build time goes into the library headers, so a unity build reads them once for each folder.
function(inferplan_group_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Builds every source below the current folder, main.cpp aside, as the library inferplan_<name>. A library that
# is marked COLD has no hot loop, so a release optimises it less, which shortens its build.
function(inferplan_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "COLD" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(inferplan_${name} STATIC ${sources})
    inferplan_group_by_folder(inferplan_${name} ${sources})
    if(arg_COLD AND NOT MSVC)
        target_compile_options(inferplan_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    target_link_libraries(inferplan_${name} PUBLIC inferplan_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
