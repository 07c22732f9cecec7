#pragma once

#include <QObject>

#include <string>

namespace inferplan {

class ChoiceBox;
class Document;
class NumberBox;

/// Ties the boxes of the currency and its exchange rate to the document. A currency takes effect only once the user
/// has typed its rate, since the program knows none. The rate's box owns this object.
class CurrencyInputs : public QObject {
    Q_OBJECT

public:
    CurrencyInputs(Document& document, ChoiceBox& code, NumberBox& rate);

private:
    void showScenario();
    void showBoxes();
    void choose(const std::string& code);

    Document& m_document;
    ChoiceBox& m_code;
    NumberBox& m_rate;
    std::string m_chosen; ///< This differs from the scenario's currency while it waits for its rate.
};

} // namespace inferplan
