#include "present/report/citation.h"

#include "i18n/phrase.h"
#include "present/format.h"

#include <algorithm>
#include <regex>

namespace inferplan {
namespace {

/// A GitHub account is not always spelt as its owner is.
std::string publisherOf(const std::string& account) {
    constexpr std::pair<std::string_view, std::string_view> names[] = {
        {"aws", "AWS"},
        {"Azure", "Microsoft Azure"},
        {"MicrosoftDocs", "Microsoft"},
        {"mlcommons", "MLCommons"},
        {"openvinotoolkit", "OpenVINO Toolkit"},
        {"skypilot-org", "SkyPilot"},
    };
    for (const auto& [id, name] : names) {
        if (id == account)
            return std::string(name);
    }
    return account;
}

/// The title is the repository's own name, with spaces between its words.
std::string repositoryCitation(const std::string& account, std::string title, const std::string& version) {
    std::ranges::replace_if(title, [](char letter) { return letter == '-' || letter == '_'; }, ' ');
    return joined({publisherOf(account), phrase("“{}”", title), "GitHub", version}, ", ");
}

std::string revisionText(const std::string& hash) {
    constexpr std::size_t shortHash = 7;
    return phrase("revision {}", hash.substr(0, shortHash));
}

std::string citationOfOne(std::string_view source) {
    // "owner/name path @hash date (remark)", "Remark: owner/name@hash:path" and "Remark: address".
    static const std::regex dated(R"(([\w.-]+)/([\w.-]+) [^@]+ @([0-9a-f]{7,})(?: (\d{4}-\d\d-\d\d))?( \(.*\))?)");
    static const std::regex remarked(R"((.+): ([\w.-]+)/([\w.-]+)@([0-9a-f]{7,}):\S+)");
    static const std::regex linked(R"((.+): https://github\.com/([\w.-]+)/([\w.-]+)/tree/\S+)");
    constexpr std::size_t longestLocator = 400; // The matcher recurses once for each character.
    std::string text(source);
    std::smatch part;
    if (text.size() > longestLocator)
        return text;
    if (std::regex_match(text, part, dated)) {
        const std::string version = part[4].matched ? dateInWords(part.str(4)) : revisionText(part[3]);
        return repositoryCitation(part[1], part[2], version) + part.str(5);
    }
    if (std::regex_match(text, part, remarked))
        return phrase("{}. In {}", part.str(1), repositoryCitation(part[2], part[3], revisionText(part[4])));
    if (std::regex_match(text, part, linked))
        return phrase("{}. In {}", part.str(1), repositoryCitation(part[2], part[3], {}));
    return text;
}

} // namespace

std::string citationOf(std::string_view source) {
    constexpr std::string_view separator = "; ";
    std::string text;
    for (std::size_t end = 0; (end = source.find(separator)) != std::string_view::npos;) {
        text.append(citationOfOne(source.substr(0, end))).append(separator);
        source.remove_prefix(end + separator.size());
    }
    return text + citationOfOne(source);
}

std::string dateInWords(std::string_view isoDate) {
    static const std::regex form(R"((\d{4})-(0[1-9]|1[0-2])-0?(\d\d?))");
    const std::string months[] = {phrase("January"),   phrase("February"), phrase("March"),    phrase("April"),
                                  phrase("May"),       phrase("June"),     phrase("July"),     phrase("August"),
                                  phrase("September"), phrase("October"),  phrase("November"), phrase("December")};
    std::string text(isoDate);
    std::smatch part;
    if (!std::regex_match(text, part, form))
        return text;
    return phrase("{} {} {}", part.str(3), months[std::stoi(part[2]) - 1], part.str(1));
}

} // namespace inferplan
