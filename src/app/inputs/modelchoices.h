#pragma once

#include "app/widgets/choicebox.h"
#include "core/workload/profile.h"

namespace inferplan {

/// The list of models: every one of the user's own that the window has shown, and then the built-in ones.
class ModelChoices {
public:
    ModelChoices();

    /// Makes `model` the current one. It joins the list if it is new, or takes the place of the current one if that
    /// has the same name, as after an edit.
    void setCurrent(const ModelProfile& model);

    [[nodiscard]] Choices choices() const;
    [[nodiscard]] const std::string& currentId() const { return m_current.id; }
    /// `id` is that of one of the choices.
    [[nodiscard]] ModelProfile model(const std::string& id) const;

private:
    struct Entry {
        std::string id;
        ModelProfile model;
    };

    Choices m_builtin;
    std::vector<Entry> m_own;
    Entry m_current;
};

} // namespace inferplan
