#include "app/inputs/currencyinputs.h"

#include "app/inputs/binder.h"
#include "app/widgets/qttext.h"
#include "core/scenario/currencyedits.h"
#include "core/units/currencysign.h"

#include <QLineEdit>
#include <QLocale>

#include <map>

namespace inferplan {
namespace {

/// Lists the currencies that Qt knows, after the most traded ones. Each has its English name where Qt has that.
Choices knownCurrencies() {
    std::map<QString, QString> names;
    for (const QLocale& locale :
         QLocale::matchingLocales(QLocale::AnyLanguage, QLocale::AnyScript, QLocale::AnyTerritory)) {
        QString& name = names[locale.currencySymbol(QLocale::CurrencyIsoCode)];
        if (locale.language() == QLocale::English)
            name = locale.currencySymbol(QLocale::CurrencyDisplayName);
    }
    Choices choices;
    for (const auto& [code, name] : names) {
        if (currencyCodeIn(code.toStdString()))
            choices.push_back({code.toStdString(), (code + "   " + name).trimmed()});
    }
    for (const char* common : {"JPY", "GBP", "EUR", "USD"})
        std::ranges::stable_partition(choices, [common](const Choice& choice) { return choice.id == common; });
    return choices;
}

} // namespace

CurrencyInputs::CurrencyInputs(Document& document, ChoiceBox& code, NumberBox& rate)
    : QObject(&rate), m_document(document), m_code(code), m_rate(rate) {
    rate.setBounds(Binder::boundsOf("currency.per_dollar"));
    connect(&document, &Document::changed, this, &CurrencyInputs::showScenario);
    connect(&code, &ChoiceBox::chosen, this, &CurrencyInputs::choose);
    connect(&rate, &NumberBox::edited, this, [this](std::optional<double> perDollar) {
        m_document.edit(tr("Change currency"), [&](Scenario& s) { setCurrency(s, {m_chosen, perDollar.value()}); });
    });
    showScenario();
}

void CurrencyInputs::showScenario() {
    m_chosen = m_document.scenario().currency.code;
    showBoxes();
}

void CurrencyInputs::showBoxes() {
    static const Choices currencies = knownCurrencies();
    const Currency& inForce = m_document.scenario().currency;
    if (m_code.currentId() != m_chosen)
        m_code.showChoices(currencies, m_chosen);
    m_rate.setEnabled(!isDollar({m_chosen}));
    m_rate.setUnit(toQt(m_chosen));
    m_rate.showValue(m_chosen == inForce.code ? std::optional(inForce.perDollar) : std::nullopt);
    m_rate.findChild<QLineEdit*>()->setPlaceholderText(tr("your rate in %1").arg(toQt(m_chosen)));
}

void CurrencyInputs::choose(const std::string& code) {
    m_chosen = code;
    if (isDollar({code}))
        m_document.edit(tr("Change currency"), [](Scenario& s) { setCurrency(s, {}); });
    showBoxes();
    if (!m_rate.value())
        m_rate.setFocus();
}

} // namespace inferplan
