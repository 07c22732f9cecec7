#include "report/pdfreport.h"

#include "core/text/inputerror.h"
#include "core/version.h"
#include "i18n/phrase.h"
#include "io/files/files.h"
#include "report/typesetter.h"

#include <QBuffer>
#include <QLocale>
#include <QPainter>
#include <QPdfWriter>

namespace inferplan {

Paper localPaper() {
    const QLocale locale = QLocale::system();
    return locale.measurementSystem() == QLocale::ImperialUSSystem ? Paper::Letter : Paper::A4;
}

std::string writePdfReport(const ReportContent& content, const std::filesystem::path& path, Paper paper) {
    constexpr int dotsPerInch = 96;
    const QPageSize size(paper == Paper::A4 ? QPageSize::A4 : QPageSize::Letter);
    QBuffer pdf;
    pdf.open(QIODevice::WriteOnly);
    QPdfWriter writer(&pdf);
    writer.setResolution(dotsPerInch);
    writer.setPageSize(size);
    writer.setPageMargins({});
    writer.setTitle(QString::fromStdString(content.title));
    writer.setCreator(QString::fromStdString(fmt::format("inferplan {}", version())));

    QPainter painter;
    if (!painter.begin(&writer))
        throw InputError(phrase("{}: the PDF could not be started.", path.string()));
    const std::vector<Page> pages = typeset(content, size.sizePixels(dotsPerInch));
    for (const Page& page : pages) {
        if (&page != &pages.front())
            writer.newPage();
        paintPage(painter, page);
    }
    painter.end();
    writeFileAtomically(path, {pdf.data().constData(), static_cast<std::size_t>(pdf.data().size())});

    constexpr qsizetype maxShown = 8;
    const QStringList missing = undrawableCharacters(pages);
    if (missing.isEmpty())
        return {};
    return phrase("No installed font has characters such as {}, so the PDF shows boxes in their place. Install a font "
                  "for their script, such as Noto Sans CJK for Chinese, Japanese and Korean, and export it again.",
                  missing.mid(0, maxShown).join(u' ').toStdString());
}

} // namespace inferplan
