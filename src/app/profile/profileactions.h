#pragma once

#include <QObject>

class QMenu;

namespace inferplan {

class Document;
class ModelList;
struct Choice;

/// The menu's entries that create, edit and save the scenario's model profile, and remove one from the list.
class ProfileActions : public QObject {
    Q_OBJECT

public:
    /// It belongs to the window.
    ProfileActions(QMenu& menu, Document& document, ModelList& models, QWidget* window);

private:
    void create();
    void edit();
    void save();
    void fillRemoveMenu(QMenu& menu);
    void askToRemove(const Choice& model);

    Document& m_document;
    ModelList& m_models;
    QWidget* m_window;
};

} // namespace inferplan
