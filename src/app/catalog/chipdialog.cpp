#include "app/catalog/chipdialog.h"

#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "core/text/inputerror.h"
#include "io/catalog/catalogedits.h"
#include "present/labels.h"
#include "ui_chipdialog.h"

namespace inferplan {

ChipDialog::ChipDialog(Document& document, Side side, OwnChip start, QWidget* parent)
    : CatalogDialog(document, parent),
      m_ui(std::make_unique<Ui::ChipDialog>()),
      m_side(side),
      m_start(std::move(start)) {
    m_ui->setupUi(this);
    setWindowTitle((m_start.id.empty() ? tr("Add %1") : tr("Edit %1")).arg(toQt(displayName(side))));
    const Catalog& base = document.baseCatalog();
    const Choices models = side == Side::Gpu ? chipChoices(base.gpus) : chipChoices(base.cpus);
    const Choice* model = entryWith(models, &Choice::id, m_start.like);
    m_ui->like->showChoices(models, (model ? *model : models.front()).id);
    m_ui->name->setText(toQt(m_start.name));
    m_boxes = addFigureRows(m_ui->form, side == Side::Gpu ? figureSpecs<Gpu>() : figureSpecs<Cpu>(), m_ui->like);
    Figures figures = m_start.figures;
    figures.merge(figuresOfModel());
    showFigures(m_boxes, figures);
    connect(m_ui->like, &ChoiceBox::chosen, this, [this] { showFigures(m_boxes, figuresOfModel()); });
}

ChipDialog::~ChipDialog() = default;

Figures ChipDialog::figuresOfModel() const {
    const Catalog& base = document().baseCatalog();
    const std::string id = m_ui->like->currentId();
    return m_side == Side::Gpu ? figuresOf(*base.gpu(id)) : figuresOf(*base.cpu(id));
}

void ChipDialog::change(CatalogChanges& changes) const {
    OwnChip chip{m_start.id, m_ui->name->text().simplified().toStdString(), m_ui->like->currentId()};
    if (chip.name.empty())
        throw InputError(tr("Give it a name.").toStdString());
    if (chip.id.empty()) {
        chip.id = fileNameFor(chip.name, "").chopped(1).toStdString();
        if (entryWith(m_side == Side::Gpu ? changes.gpus : changes.cpus, &OwnChip::id, chip.id))
            throw InputError(tr("You already have one of that name. Choose another.").toStdString());
    }
    Figures typed = figuresIn(m_boxes);
    for (const auto& [key, value] : figuresOfModel()) {
        if (typed[key] != value)
            chip.figures[key] = typed[key];
    }
    (m_side == Side::Gpu ? putGpu : putCpu)(changes, std::move(chip), document().baseCatalog());
}

} // namespace inferplan
