#include "app/inputs/modelchoices.h"

#include "app/widgets/qttext.h"
#include "io/builtin/builtin.h"

#include <QCoreApplication>

#include <algorithm>

namespace inferplan {

ModelChoices::ModelChoices() {
    for (const BuiltinEntry& entry : builtinModels())
        m_builtin.push_back({entry.id, toQt(entry.name)});
}

void ModelChoices::setCurrent(const ModelProfile& model) {
    if (model == m_current.model)
        return;
    const auto listed = std::ranges::find(m_own, model, &Entry::model);
    const auto previous = std::ranges::find(m_own, m_current.id, &Entry::id);
    if (isBuiltin(model))
        m_current = {model.id, model};
    else if (listed != m_own.end())
        m_current = *listed;
    else if (previous != m_own.end() && previous->model.name == model.name)
        m_current = *previous = {previous->id, model};
    else
        m_current = m_own.emplace_back(Entry{"own-" + std::to_string(m_own.size() + 1), model});
}

Choices ModelChoices::choices() const {
    Choices choices;
    for (const auto& [id, model] : m_own) {
        QString name = toQt(model.name);
        if (std::ranges::count(m_builtin, name, &Choice::label) > 0)
            name = QCoreApplication::translate("ModelChoices", "%1, your own").arg(name);
        QString label = name;
        for (int copy = 2; std::ranges::count(choices, label, &Choice::label) > 0; ++copy)
            label = QString("%1 (%2)").arg(name, QString::number(copy));
        choices.push_back({id, label});
    }
    choices.insert(choices.end(), m_builtin.begin(), m_builtin.end());
    return choices;
}

ModelProfile ModelChoices::model(const std::string& id) const {
    const auto own = std::ranges::find(m_own, id, &Entry::id);
    return own == m_own.end() ? builtinModel(id).value() : own->model;
}

} // namespace inferplan
