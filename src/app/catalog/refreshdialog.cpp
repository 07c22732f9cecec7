#include "app/catalog/refreshdialog.h"

#include "app/widgets/backgroundread.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "present/format.h"
#include "present/prices/pricetext.h"
#include "ui_refreshdialog.h"

#include <QMessageBox>
#include <QPushButton>

#include <algorithm>

namespace inferplan {

RefreshDialog::RefreshDialog(Document& document, QString path, QWidget* parent)
    : CatalogDialog(document, parent), m_ui(std::make_unique<Ui::RefreshDialog>()), m_path(std::move(path)) {
    m_ui->setupUi(this);
    m_hints.currency = document.scenario().currency;
    Choices regions{{"", tr("Each cloud’s default")}};
    for (const Provider& provider : document.catalog().providers) {
        for (const std::string& region : provider.id == ownProvider ? std::vector<std::string>() : provider.regions)
            regions.push_back({region, toQt(region)});
    }
    m_ui->region->showChoices(std::move(regions), "");
    m_ui->buttons->button(QDialogButtonBox::Ok)->setFocus();
    connect(m_ui->region, &ChoiceBox::chosen, this, [this](const std::string& region) {
        m_hints.region = region;
        if (!readFile())
            reject(); // The rows that are shown are for another region.
    });
    connect(m_ui->date, &QDateEdit::dateChanged, this, &RefreshDialog::preview);
    connect(m_ui->listPrices, &QCheckBox::clicked, this, &RefreshDialog::preview);
    connect(m_ui->takeFlagged, &QCheckBox::clicked, this, &RefreshDialog::preview);
    connect(m_ui->filter, &QLineEdit::textChanged, m_ui->rows, &DataTable::setFilter);
    connect(m_ui->rows, &DataTable::rowChosen, this, [this](std::size_t row) {
        isIncluded(row) = !isIncluded(row);
        showRows();
        m_ui->rows->selectTableRow(row);
    });
}

RefreshDialog::~RefreshDialog() = default;

bool RefreshDialog::readFile() {
    std::optional<Question> open;
    const auto sheet = std::make_shared<PriceSheet>();
    bool isRead = false;
    const auto read = [&] {
        try {
            open.reset();
            isRead = readInBackground(
                isVisible() ? this : parentWidget(), windowTitle(),
                [sheet, path = toPath(m_path), catalog = document().catalog(),
                 hints = m_hints](const ReadProgress& /*progress*/) { *sheet = loadPriceSheet(path, catalog, hints); });
        } catch (const OpenQuestion& asked) {
            open = asked.question();
        }
    };
    do {
        if (!attempt(parentWidget(), windowTitle(), read) || (open ? !answer(*open) : !isRead))
            return false;
    } while (open);
    m_sheet = std::move(*sheet);

    for (QWidget* widget : std::initializer_list<QWidget*>{m_ui->regionLabel, m_ui->region})
        widget->setVisible(!m_sheet.namesRegions);
    m_ui->listPrices->setVisible(m_sheet.kind == SheetKind::Table);
    m_ui->notes->setPlainText(toQt(joined(sheetNotes(m_sheet), "\n")));
    m_ui->notes->setVisible(!m_ui->notes->toPlainText().isEmpty());
    if (!isVisible())
        m_ui->date->setDate(QDate::fromString(toQt(m_sheet.date), Qt::ISODate));
    preview();
    return true;
}

bool RefreshDialog::answer(const Question& question) {
    QMessageBox box(QMessageBox::Question, windowTitle(), toQt(question.text), QMessageBox::Cancel, parentWidget());
    box.setTextFormat(Qt::PlainText);
    std::map<const QAbstractButton*, std::string> answers;
    for (const Question::Choice& choice : question.choices)
        answers[box.addButton(toQt(choice.meaning), QMessageBox::AcceptRole)] = choice.answer;
    box.exec();
    if (!answers.contains(box.clickedButton()))
        return false;
    m_hints.answers[question.doubt] = answers.at(box.clickedButton());
    return true;
}

void RefreshDialog::preview() {
    m_sheet.date = m_ui->date->date().toString(Qt::ISODate).toStdString();
    if (m_sheet.kind == SheetKind::Table)
        m_sheet.isList = m_ui->listPrices->isChecked();
    m_refresh = previewRefresh(m_sheet, document().changes(), document().baseCatalog());
    const auto arrange = [this](auto& updates) {
        std::ranges::stable_partition(updates, [](const auto& update) { return !update.flag.empty(); });
        for (auto& update : updates)
            update.included = update.included || m_ui->takeFlagged->isChecked();
    };
    arrange(m_refresh.prices);
    arrange(m_refresh.machines);
    m_ui->summary->setText(toQt(refreshSummary(m_sheet, m_refresh)));
    showRows();
}

void RefreshDialog::showRows() {
    Table table = refreshTable(m_refresh, m_hints.currency);
    DataTable::SortKeys keys;
    keys.reserve(m_refresh.prices.size());
    for (const PriceUpdate& update : m_refresh.prices) {
        const auto& before = update.before;
        keys.push_back({{},
                        {},
                        {},
                        {},
                        before ? std::optional(before->value) : std::nullopt,
                        update.after.perHour.value,
                        before ? std::optional(update.after.perHour / *before) : std::nullopt});
    }
    int taken = 0;
    for (std::size_t row = 0; row < table.rows.size(); ++row)
        taken += isIncluded(row) ? 1 : 0;
    m_ui->rows->showTable(std::move(table), std::move(keys));
    QPushButton* take = m_ui->buttons->button(QDialogButtonBox::Ok);
    take->setText(taken == 1 ? tr("Take 1 Row") : tr("Take %1 Rows").arg(taken));
    take->setEnabled(taken > 0);
}

bool& RefreshDialog::isIncluded(std::size_t row) {
    return m_refresh.prices.empty() ? m_refresh.machines.at(row).included : m_refresh.prices.at(row).included;
}

void RefreshDialog::change(CatalogChanges& changes) const {
    applyRefresh(changes, m_refresh, document().baseCatalog());
}

} // namespace inferplan
