#pragma once

#include "app/document/document.h"
#include "app/widgets/choicebox.h"
#include "app/widgets/qttext.h"
#include "present/format.h"
#include "present/labels.h"

#include <QCoreApplication>

namespace inferplan {

template <class Enum>
[[nodiscard]] std::string choiceId(Enum value) {
    return std::string(nameOf(value));
}

template <class Enum>
[[nodiscard]] Choice choiceOf(Enum value) {
    return {choiceId(value), toQt(capitalised(displayName(value)))};
}

template <class Enum>
[[nodiscard]] Choices allChoices(const Scenario& /*scenario*/) {
    Choices choices;
    for (int index = 0; index < enumCount<Enum>; ++index)
        choices.push_back(choiceOf(static_cast<Enum>(index)));
    return choices;
}

/// What the machine inputs may offer in a scenario's market.
class MarketChoices {
    Q_DECLARE_TR_FUNCTIONS(MarketChoices)

public:
    /// This is the id of the choice that stands for a set of regions, among the clouds and among the regions.
    static constexpr const char* severalRegions = "*";

    explicit MarketChoices(const Document& document) : m_document(document) {}

    [[nodiscard]] Choices providers(const Market& market) const;
    [[nodiscard]] Choices regions(const Market& market) const;
    /// The cheapest, then each family followed by its types.
    [[nodiscard]] const Choices& types(const Market& market, Side side);
    [[nodiscard]] Choices precisions(const Scenario& scenario, Side side) const;
    /// The first choice leaves the runtime open, and is named after `byDefault`.
    [[nodiscard]] static Choices runtimes(Side side, const Scenario& scenario, Runtime byDefault);

private:
    const Document& m_document;
    const Catalog* m_listedCatalog = nullptr;
    Currency m_listedCurrency;
    std::optional<Market> m_listedMarket; ///< The lists of types are too long to build at every step of a drag.
    std::array<Choices, enumCount<Side>> m_types;
};

} // namespace inferplan
