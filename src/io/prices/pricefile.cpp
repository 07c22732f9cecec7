#include "io/prices/pricefile.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "io/files/files.h"
#include "io/files/textdecoding.h"
#include "io/json/reader.h"
#include "io/prices/sheetreaders.h"

#include <QRegularExpression>

#include "core/units/currencysign.h"
#include <chrono>

namespace inferplan {
namespace {

constexpr Bytes largestPriceFile{30e6};

/// "$0.526" and "US$ 0.526" become plain numbers. The sign in "R$" and "C$" stays, so those are refused.
std::string withoutDollarSigns(std::string_view text) {
    static const QRegularExpression afterLetter(R"((?<=[A-Za-z])\$)");
    static const QRegularExpression beforeNumber(R"(\$(?=\h*[\d.]))");
    QString plain = QString::fromUtf8(text).replace("US$", "$");
    return plain.replace(afterLetter, "dollar").replace(beforeNumber, QString()).replace("$", "USD").toStdString();
}

/// "€0.45" and "EUR 0.45" become plain numbers, unless those mean dollars. Any other sign becomes the code.
std::string withoutOwnSigns(std::string_view text, const TableMoney& money) {
    QString plain = QString::fromUtf8(text);
    const QString code = QString::fromStdString(money.own.code);
    if (code == "EUR")
        plain.replace(QChar(0x80), code); // This is the euro sign of Windows-1252, as Latin-1 reads it.
    if (const QString sign = QString::fromStdString(currencySign(money.own)); sign.size() == 1)
        plain.replace(sign, code);
    if (!money.isInDollars)
        plain.remove(QRegularExpression(R"((?<!\w)(?<!\d[ \x{a0}]))" + code + R"([ \x{a0}]?(?=[\d.]))"));
    return plain.toStdString();
}

/// A header whose only prices are "1y" or "3 years" reads as a row of numbers, unless they get a word in front.
std::string withTermsAsTitles(std::string text) {
    const Source source{text};
    TableReader table(source);
    if (table.hasHeader() || !table.next())
        return text;
    std::string titled = text;
    constexpr std::size_t mostColumns = 64;
    for (std::size_t column = 0; column < std::min(table.columns().size(), mostColumns); ++column) {
        const std::size_t place = titled.find(table.cell(column));
        if (place != std::string::npos &&
            Words(table.cell(column)).hasAny({"1y", "3y", "1yr", "3yr", "yr", "year", "years"}))
            titled.insert(place, "price ");
    }
    return titled;
}

PriceSheet readSheet(const std::string& text, std::string_view origin, const Catalog& catalog,
                     const SheetHints& hints) {
    Source source{text, std::string(origin), hints.answers};
    if (isJsonWithKeys(text, {"InstanceType"}) || isJsonWithKeys(text, {"InstanceTypes"}))
        return readAwsInstanceTypes(source, catalog);
    if (isJsonWithKeys(text, {})) {
        source.refuse(phrase("This JSON is not the output of aws ec2 describe-instance-types. Give that, a SkyPilot "
                             "vms.csv or a table of types and prices."));
    }
    static const QRegularExpression dollarAmount(R"(\$\h*[\d.])");
    const bool isInDollars = isDollar(hints.currency) || QString::fromStdString(text).contains(dollarAmount);
    const TableMoney money{hints.currency, isInDollars};
    const std::string plain =
        withTermsAsTitles(withoutDollarSigns(isDollar(money.own) ? text : withoutOwnSigns(text, money)));
    source.text = plain;
    TableReader table(source);
    return isSkyPilotTable(table) ? readSkyPilotTable(table, catalog, hints.cloud)
                                  : readOwnTable(table, catalog, hints.region, money);
}

} // namespace

PriceSheet parsePriceSheet(std::string_view bytes, std::string_view origin, const Catalog& catalog,
                           const SheetHints& hints) {
    PriceSheet sheet = readSheet(decodeText(bytes), origin, catalog, hints);
    if (sheet.quotes.empty() && sheet.machines.empty() && sheet.skipped.empty())
        throw InputError(
            phrase("{}: It holds no prices and no machine types. Check that it is the right file.", origin));
    sheet.source = excerpt(decodeText(std::filesystem::path(origin).filename().string()));
    return sheet;
}

PriceSheet loadPriceSheet(const std::filesystem::path& path, const Catalog& catalog, const SheetHints& hints) {
    using namespace std::chrono;
    PriceSheet sheet = parsePriceSheet(readFile(path, largestPriceFile), path.string(), catalog, hints);
    std::error_code unknown;
    const auto changed = std::filesystem::last_write_time(path, unknown);
    const auto age = unknown ? seconds() : duration_cast<seconds>(decltype(changed)::clock::now() - changed);
    sheet.date = isoDate(floor<days>(system_clock::now() - std::max(age, seconds())));
    return sheet;
}

} // namespace inferplan
