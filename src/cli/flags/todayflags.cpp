#include "cli/flags/todayflags.h"

#include "cli/flags/marketflags.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"

#include <QRegularExpression>

namespace inferplan {
namespace {

struct CountedType {
    int count = 0;
    const Instance* instance = nullptr;
};

CountedType countedType(const std::string& count, const std::string& name, const Catalog& catalog) {
    const std::vector<const Instance*> named = instancesNamed(name, catalog);
    if (named.size() > 1)
        throw InputError(
            phrase("--today needs a type such as {}, and {} is a whole family.", named.front()->name, name));
    return {static_cast<int>(numberIn("--today", count, 1, limits::maxMachines)), named.front()};
}

} // namespace

Flag todayFlag() {
    return {"--today", "COUNTxTYPE[+COUNTxTYPE]|none",
            phrase("The fleet that you have, and any preprocessing servers, such as 4xg5.xlarge"), phrase("Today")};
}

void applyTodayFlag(const Arguments& arguments, TodayFleet& today, const Catalog& catalog) {
    const std::optional<std::string> text = arguments.text("--today");
    if (!text)
        return;
    today = {};
    if (equalsIgnoringCase(*text, "none"))
        return;
    static const QRegularExpression form(
        R"(^ *(\d{1,9}) *(?:[xX*]|×) *([^+ ][^+]*?) *(?:\+ *(\d{1,9}) *(?:[xX*]|×) *([^+ ][^+]*?) *)?$)");
    const QRegularExpressionMatch match = form.match(QString::fromStdString(*text));
    const auto part = [&match](int index) { return match.captured(index).toStdString(); };
    if (!match.hasMatch())
        throw InputError(phrase("--today needs counts and types, such as 4xg5.xlarge or 2xg4dn.xlarge+2xc6i.xlarge."));
    CountedType servers = countedType(part(1), part(2), catalog);
    if (match.hasCaptured(3)) {
        CountedType feeders = countedType(part(3), part(4), catalog);
        if (feeders.instance->gpu && !servers.instance->gpu)
            std::swap(servers, feeders);
        today.preprocessingInstance = feeders.instance->name;
        today.preprocessingCount = feeders.count;
    }
    today.instance = servers.instance->name;
    today.count = servers.count;
}

} // namespace inferplan
