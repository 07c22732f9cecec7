#include "app/catalog/catalogdialog.h"

#include "app/catalog/catalogedits.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "core/planning/findings.h"
#include "present/plan/warnings.h"

#include <QFormLayout>
#include <QLineEdit>

namespace inferplan {

CatalogDialog::CatalogDialog(Document& document, QWidget* parent) : QDialog(parent), m_document(document) {}

void CatalogDialog::accept() {
    if (m_unconfirmed)
        emit m_unconfirmed->editingFinished();
    if (NumberBox* refused = std::exchange(m_unconfirmed, nullptr)) {
        showProblem(this, windowTitle(),
                    tr("%1: what you typed is not a number that it can be. Check it.").arg(refused->accessibleName()));
        refused->setFocus();
        return;
    }
    const auto save = [this] {
        editCatalog(m_document, windowTitle(), [this](CatalogChanges& changes) { change(changes); });
    };
    if (attempt(this, windowTitle(), save))
        QDialog::accept();
}

void CatalogDialog::holdNumber(NumberBox* box, NumberBox::Bounds bounds) {
    box->setBounds(bounds);
    connect(box->findChild<QLineEdit*>(), &QLineEdit::textEdited, this, [this, box] { m_unconfirmed = box; });
    connect(box, &NumberBox::edited, this, [this, box](std::optional<double> value) {
        m_unconfirmed = nullptr;
        box->showValue(value);
        numberEdited();
    });
}

void CatalogDialog::holdMoney(NumberBox* box, const QString& per, NumberBox::Bounds bounds) {
    m_moneyBoxes.insert(box);
    box->setUnit(toQt(currency().code) + per);
    holdNumber(box, {currency().fromDollars({bounds.low}), currency().fromDollars({bounds.high})});
}

void CatalogDialog::showNumber(NumberBox* box, std::optional<double> value) const {
    box->showValue(value && m_moneyBoxes.contains(box) ? std::optional(currency().fromDollars({*value})) : value);
}

std::optional<double> CatalogDialog::numberIn(const NumberBox* box) const {
    const std::optional<double> value = box->value();
    if (!value || !m_moneyBoxes.contains(box))
        return value;
    return withoutRoundingNoise(currency().toDollars(*value).value);
}

CatalogDialog::FigureBoxes CatalogDialog::addFigureRows(QFormLayout* form, const std::vector<FigureSpec>& specs,
                                                        QWidget* previous) {
    FigureBoxes boxes;
    for (const FigureSpec& spec : specs) {
        auto* box = new NumberBox(this);
        box->setObjectName(toQt(spec.key));
        box->setAccessibleName(toQt(spec.label));
        QString unit = toQt(spec.unit);
        if (const QString dollars = toQt(Currency{}.code); unit.startsWith(dollars)) {
            holdMoney(box, unit.mid(dollars.size()), {spec.min, spec.max});
            unit.replace(dollars, toQt(currency().code));
        } else {
            box->setUnit(unit);
            holdNumber(box, {spec.min, spec.max, spec.whole});
        }
        if (spec.min == 0)
            box->setEmptyText(unit.isEmpty() ? tr("not set") : tr("not set (%1)").arg(unit));
        else
            box->findChild<QLineEdit*>()->setPlaceholderText(unit);
        form->addRow(toQt(spec.label), box);
        setTabOrder(std::exchange(previous, box), box);
        boxes.emplace(spec.key, box);
    }
    return boxes;
}

void CatalogDialog::showFigures(const FigureBoxes& boxes, const Figures& figures) const {
    for (const auto& [key, box] : boxes) {
        const auto figure = figures.find(key);
        showNumber(box, figure == figures.end() || figure->second == 0 ? std::nullopt : std::optional(figure->second));
    }
}

Figures CatalogDialog::figuresIn(const FigureBoxes& boxes) const {
    Figures figures;
    for (const auto& [key, box] : boxes) {
        if (const double value = numberIn(box).value_or(0); value > 0)
            figures[key] = value;
    }
    return figures;
}

std::string CatalogDialog::today() {
    return isoDate(currentDate());
}

} // namespace inferplan
