# Writes OUTPUT, a C++ source that holds every JSON file below DATA_DIR. Qt's resource system would tie io/ to Qt.
file(GLOB_RECURSE names RELATIVE "${DATA_DIR}" "${DATA_DIR}/*.json")
list(SORT names)
set(entries "")
foreach(name IN LISTS names)
    file(READ "${DATA_DIR}/${name}" content)
    string(APPEND entries "        {\"${name}\", R\"embedded(${content})embedded\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"io/builtin/embedded.h\"

const std::vector<inferplan::EmbeddedFile>& inferplan::embeddedFiles() {
    using namespace std::string_view_literals;
    static const std::vector<EmbeddedFile> files = {
${entries}    };
    return files;
}
")
