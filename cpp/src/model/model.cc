// The members of MasterModel that hold, change and store its settings and state.

#include <algorithm>

#include "io/file.h"
#include "io/model_file.h"
#include "model/checks.h"
#include "model/layouts.h"
#include "model/model_impl.h"
#include "model/storage.h"

namespace transartm {
namespace {

Matrix BlockOf(const Matrix& whole, const Layout& layout, std::string_view modality,
               std::string_view transaction_type) {
  const RowRange rows = layout.block_rows[layout.OnlyBlock(modality, transaction_type)];
  Matrix block(rows.size(), whole.columns());
  std::copy_n(whole.data(rows.begin), rows.size() * whole.stride(), block.data());
  return block;
}

}  // namespace

MasterModel::MasterModel(ModelOptions options) : impl_(std::make_unique<Impl>()) {
  impl_->set_options(std::make_shared<ModelOptions>(Completed(std::move(options))));
}

MasterModel::MasterModel(ModelOptions options, std::shared_ptr<const ModelState> state)
    : MasterModel(options) {
  impl_->store.Replace({std::move(state)});
  SetOptions(std::move(options));
}

MasterModel::MasterModel(const MasterModel& other) : impl_(std::make_unique<Impl>()) {
  other.impl_->WithOptions(
      [&](const auto& options) { impl_->Replace(options, other.impl_->store.content()); });
}

MasterModel MasterModel::Snapshot() const {
  MasterModel snapshot({.num_topics = 1});
  impl_->WithOptions(
      [&](const auto& options) { snapshot.impl_->Replace(options, {impl_->store.state()}); });
  return snapshot;
}

MasterModel::MasterModel(MasterModel&& other) noexcept = default;

MasterModel& MasterModel::operator=(MasterModel other) noexcept {
  impl_.swap(other.impl_);
  return *this;
}

MasterModel::~MasterModel() = default;

std::shared_ptr<const ModelOptions> MasterModel::options() const { return impl_->options(); }

void MasterModel::SetOptions(ModelOptions options) {
  const Impl::Writer writer(*impl_);
  options = Completed(std::move(options));
  if (fitted()) {
    ModelState next = *state();
    Layout layout = *next.layout;
    if (options.num_topics != layout.num_topics() || options.shared_phi != layout.shared_phi) {
      throw InvalidArgument("num_topics and shared_phi cannot change once a model has a Phi");
    }
    layout.topic_names = options.topic_names;
    layout.topic_groups = options.topic_groups;
    CheckNames(options, layout);
    next.layout = std::make_shared<Layout>(std::move(layout));
    impl_->store.Publish(std::move(next));
  }
  impl_->set_options(std::make_shared<ModelOptions>(std::move(options)));
}

bool MasterModel::fitted() const { return impl_->store.state() != nullptr; }

std::shared_ptr<const ModelState> MasterModel::state() const {
  std::shared_ptr<const ModelState> current = impl_->store.state();
  if (!current) throw NotFitted("the model has no topics yet: fit it first");
  return current;
}

History MasterModel::history() const { return impl_->store.content().history; }

Matrix MasterModel::GetPhi(std::string_view modality, std::string_view transaction_type) const {
  const auto current = state();
  return BlockOf(*current->phi, *current->layout, modality, transaction_type);
}

Matrix MasterModel::GetCounts(std::string_view modality, std::string_view transaction_type) const {
  const auto current = state();
  return BlockOf(*current->counts, *current->layout, modality, transaction_type);
}

void MasterModel::SetPhi(const Block& block, std::span<const std::string> vertices,
                         const Matrix& phi, const std::string& dtype) {
  const Impl::Writer writer(*impl_);
  impl_->store.unfinished.reset();
  impl_->store.Publish(
      WithBlock(fitted() ? *state() : EmptyState(*options()), block, vertices, phi, dtype));
}

void MasterModel::Save(const std::filesystem::path& path, const Monitor& monitor) const {
  const MasterModel copy = *this;
  WriteModel(ToStored(*copy.options(), copy.impl_->store.content()), path, monitor);
}

std::string MasterModel::ToBytes() const {
  const MasterModel copy = *this;
  return EncodeModel(ToStored(*copy.options(), copy.impl_->store.content()));
}

MasterModel MasterModel::Load(const std::filesystem::path& path, const Monitor& monitor) {
  return FromStored(ReadModel(path, monitor), PathText(path));
}

MasterModel MasterModel::FromBytes(std::string_view bytes) {
  return FromStored(DecodeModel(bytes), "the data");
}

MasterModel MasterModel::FromStored(const StoredModel& stored, const std::string& source) {
  try {
    MasterModel model(OptionsFrom(stored));
    model.impl_->store.Replace(ContentFrom(stored, *model.options()));
    return model;
  } catch (const InvalidArgument& error) {
    throw FormatError(source + " is not a model that this release can use: " + error.what());
  }
}

}  // namespace transartm
