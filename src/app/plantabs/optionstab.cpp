#include "app/plantabs/optionstab.h"

#include "app/inputs/sharededits.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/fade.h"
#include "app/widgets/qttext.h"
#include "i18n/phrase.h"
#include "io/files/files.h"
#include "present/labels.h"
#include "present/plan/options.h"
#include "present/plan/verdict.h"
#include "ui_optionstab.h"

namespace inferplan {
namespace {

bool allows(const Scenario& scenario, Precision precision) {
    return std::ranges::count(scenario.search.precisions, precision) > 0;
}

/// The last precision cannot be taken away.
void setAllowed(Scenario& scenario, Precision precision, bool allowed) {
    std::vector<Precision> kept;
    std::ranges::copy_if(allPrecisions, std::back_inserter(kept),
                         [&](Precision each) { return each == precision ? allowed : allows(scenario, each); });
    if (!kept.empty())
        scenario.search.precisions = std::move(kept);
}

bool isPinnedIn(const Scenario& scenario, const Option& option) {
    const SideChoice& choice = scenario.side(option.side);
    return choice.instance == option.servers().instance().name && choice.precision == option.precision;
}

} // namespace

OptionsTab::OptionsTab(PlanService& plans, QWidget* parent)
    : PlanTab(plans, parent), m_ui(std::make_unique<Ui::OptionsTab>()), m_binder(plans.document()) {
    m_ui->setupUi(this);
    m_ui->splitter->setSizes({6900, 3100});
    m_ui->scatterChart->setClickable(true);
    bindScope();
    connect(&plans, &PlanService::alternativesChanged, this, &OptionsTab::refresh);
    connect(m_ui->filter, &QLineEdit::textChanged, this, [this](const QString& words) {
        m_ui->table->setFilter(words);
        showScatter();
    });
    connect(m_ui->table, &DataTable::rowChosen, this, &OptionsTab::adoptAt);
    connect(m_ui->scatterChart, &ChartView::pointClicked, this, [this](int series, int point) {
        if (series < std::ssize(m_optionAtDot) && point < std::ssize(m_optionAtDot[series]))
            adoptAt(m_optionAtDot[series][point]);
    });
    connect(m_ui->exportCsv, &QPushButton::clicked, this, &OptionsTab::exportCsv);
}

OptionsTab::~OptionsTab() = default;

void OptionsTab::bindScope() {
    QWidget* previous = m_ui->filter;
    for (const Precision precision : allPrecisions) {
        auto* box = new QCheckBox(toQt(displayName(precision)), this);
        box->setObjectName("allow" + box->text());
        box->setToolTip(tr("Let the planner use %1, here and wherever a side’s precision is open").arg(box->text()));
        m_ui->precisionLayout->addWidget(box);
        setTabOrder(std::exchange(previous, box), box);
        m_binder.check(
            box, tr("Change Allowed Precisions"), [precision](const Scenario& s) { return allows(s, precision); },
            [precision](Scenario& s, bool allowed) { setAllowed(s, precision, allowed); });
    }
    m_binder.check(
        m_ui->keepBatching, tr("Change Search"), [](const Scenario& s) { return s.search.keepBatching; },
        [](Scenario& s, bool keep) { s.search.keepBatching = keep; });
    m_binder.check(
        m_ui->keepPreprocessing, tr("Change Search"), [](const Scenario& s) { return s.search.keepPreprocessing; },
        [](Scenario& s, bool keep) { s.search.keepPreprocessing = keep; });
    connect(m_ui->rankEverything, &QPushButton::clicked, this, [this] {
        document().edit(tr("Change Search"), [](Scenario& s) {
            s.search.instance = anyChoice;
            s.search.count.reset();
        });
    });
    connect(&document(), &Document::changed, this, &OptionsTab::showScope);
    showScope();
}

void OptionsTab::showScope() {
    m_binder.show();
    // Only a file or a flag narrows the search this way.
    const SearchScope& scope = document().scenario().search;
    m_ui->rankEverything->setVisible(scope.instance != anyChoice || scope.count);
}

void OptionsTab::showOverview(const std::shared_ptr<const Overview>& /*overview*/) {
    const std::shared_ptr<const Alternatives>& latest = plans().alternatives();
    m_ui->exportCsv->setEnabled(latest != nullptr);
    setFaded(*m_ui->splitter, !latest && m_shown);
    if (!latest) {
        m_ui->status->setText(tr("Searching the catalog…"));
        return;
    }
    m_scenario = document().scenario();
    m_ui->status->setText(latest->options.empty() ? tr("Nothing in this market runs the precisions that are allowed.")
                                                  : toQt(mostSensitiveInput(m_scenario, latest->sensitivities)));
    if (std::exchange(m_shown, latest) != latest) {
        showTable();
        showScatter();
    }
}

void OptionsTab::showTable() {
    OptionsTable table = optionsTable(m_scenario, m_shown->options);
    m_ui->table->showTable(std::move(table.table), std::move(table.sortKeys));
    // On a small screen, how far a row can be trusted matters more than these.
    m_ui->table->showLast(toQt(phrase("Batch")));
    m_ui->table->showLast(toQt(phrase("Bottleneck")));
    const auto adopted = std::ranges::find_if(m_shown->options, [this](const Option& option) {
        return isPinnedIn(m_scenario, option) && option.side == m_adoptedSide;
    });
    if (adopted != m_shown->options.end())
        m_ui->table->selectTableRow(adopted - m_shown->options.begin());
}

std::vector<Option> OptionsTab::optionsAt(const std::vector<std::size_t>& rows) const {
    std::vector<Option> options;
    options.reserve(rows.size());
    for (const std::size_t row : rows)
        options.push_back(m_shown->options[row]);
    return options;
}

void OptionsTab::showScatter() {
    if (!m_shown)
        return;
    std::vector<std::size_t> rows = m_ui->table->shownRows();
    std::ranges::sort(rows);
    OptionsScatter scatter = optionsScatter(m_scenario, optionsAt(rows));
    m_optionAtDot = std::move(scatter.optionAt);
    for (std::vector<std::size_t>& series : m_optionAtDot)
        std::ranges::transform(series, series.begin(), [&](std::size_t index) { return rows.at(index); });
    m_ui->scatterChart->setChart(std::move(scatter.chart));
}

void OptionsTab::adoptAt(std::size_t index) {
    if (m_shown != plans().alternatives())
        return; // These rows were ranked for earlier inputs, and may be of another cloud.
    const Option option = m_shown->options.at(index);
    m_adoptedSide = option.side;
    m_ui->table->selectTableRow(index);
    adopt(document(), option, catalog());
}

void OptionsTab::exportCsv() {
    if (!m_shown)
        return;
    const std::string csv = optionsCsv(optionsAt(m_ui->table->shownRows()));
    const QString title = tr("Export Options");
    const QString path = askSavePath(this, title, fileNameFor(m_scenario.name + " options", "csv"), tr("CSV (*.csv)"));
    if (!path.isEmpty())
        attempt(this, title, [&] { writeFileAtomically(toPath(path), csv); });
}

} // namespace inferplan
