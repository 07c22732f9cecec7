#include "io/profile/profilefile.h"

#include "i18n/phrase.h"
#include "io/files/files.h"
#include "io/import/devices.h"
#include "io/profile/profilejson.h"
#include "io/scenario/checks.h"

namespace inferplan {

ModelProfile parseProfile(std::string_view text, std::string_view origin, const Catalog& catalog) {
    return readProfile(JsonDocument(text, origin), catalog);
}

ModelProfile readProfile(const JsonDocument& document, const Catalog& catalog) {
    if (document.root().find("traffic"))
        document.root().fail(phrase("This is a scenario, not a model profile. Open it as a scenario."));
    ModelProfile profile = readProfileObject(document.root());
    resolveDeviceNames(profile, catalog);
    try {
        checkProfile(profile, catalog);
    } catch (const FieldError& error) {
        throw error.in(document.origin());
    }
    return profile;
}

std::string profileToJson(const ModelProfile& profile) {
    return profileObject(profile).text();
}

void saveProfile(const ModelProfile& profile, const std::filesystem::path& path) {
    writeFileAtomically(path, profileToJson(profile));
}

} // namespace inferplan
