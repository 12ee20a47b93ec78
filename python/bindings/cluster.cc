#include "transartm/cluster.h"

#include <pybind11/stl/filesystem.h>

#include "common.h"

namespace transartm::python {
namespace {

using Message = Array<uint8_t>;

// Dask sends an array without copying it.
Message ToMessage(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const py::capsule owner(owned, [](void* pointer) { delete static_cast<std::string*>(pointer); });
  return Message(static_cast<py::ssize_t>(owned->size()),
                 reinterpret_cast<const uint8_t*>(owned->data()), owner);
}

std::string_view ViewOf(const Message& message) {
  return {reinterpret_cast<const char*>(message.data()), static_cast<size_t>(message.size())};
}

std::vector<std::string_view> ViewsOf(const std::vector<Message>& messages) {
  std::vector<std::string_view> views;
  for (const Message& message : messages) views.push_back(ViewOf(message));
  return views;
}

template <typename Work>
Message MessageFrom(Work work) {
  return ToMessage(Monitored(py::none(), work));
}

// The library may let go of it on any thread.
std::shared_ptr<py::object> Shared(py::object object) {
  return {new py::object(std::move(object)), [](py::object* held) {
            const py::gil_scoped_acquire gil;
            delete held;
          }};
}

// Calls owner.run(model, shards, make_job, combine), which returns the replies.
class PythonCluster : public Cluster {
 public:
  explicit PythonCluster(py::object owner) : owner_(Shared(std::move(owner))) {}

  const py::object& owner() const { return *owner_; }

  void Run(const ClusterRound& round) const override {
    const py::gil_scoped_acquire gil;
    // A traceback may keep the function for longer than the round lasts.
    const auto current = std::make_shared<const ClusterRound*>(&round);
    const py::cpp_function make_job([held = std::weak_ptr(current)](size_t shard) {
      if (held.expired()) throw std::logic_error("the round is over");
      return MessageFrom([&](const Monitor&) { return (*held.lock())->make_job(shard); });
    });
    const py::object model = round.model ? py::cast(MasterModel(*round.model)) : py::none();
    const auto replies = owner_->attr("run")(model, round.shards, make_job, round.combine)
                             .cast<std::vector<Message>>();
    const std::vector<std::string_view> views = ViewsOf(replies);
    const py::gil_scoped_release released;
    for (const std::string_view reply : views) round.take_reply(reply);
  }

 private:
  std::shared_ptr<py::object> owner_;
};

Collection Open(const Message& outline, const std::vector<size_t>& shard_of_batch,
                const std::vector<Message>& shard_outlines, py::object owner) {
  const auto cluster = std::make_shared<PythonCluster>(std::move(owner));
  const std::vector<std::string_view> views = ViewsOf(shard_outlines);
  const py::gil_scoped_release released;
  return OpenOnCluster(ViewOf(outline), shard_of_batch, views, cluster);
}

py::object OwnerOf(const Collection& data) {
  const auto* cluster = dynamic_cast<const PythonCluster*>(ClusterOf(data));
  return cluster ? cluster->owner() : py::none();
}

Collection OpenSaved(const Message& outline, const std::string& folder, py::object read) {
  const auto read_file = [held = Shared(std::move(read))](const std::string& name) {
    const py::gil_scoped_acquire gil;
    return (*held)(name).cast<std::string>();
  };
  const py::gil_scoped_release released;
  return OpenOutline(ViewOf(outline), folder, read_file);
}

Collection Shard(const std::vector<std::pair<Collection, std::vector<size_t>>>& pairs) {
  std::vector<BatchChoice> choices;
  for (const auto& [data, batches] : pairs) choices.push_back({data, batches});
  return Monitored(py::none(), [&](const Monitor& monitor) { return MakeShard(choices, monitor); });
}

Message Work(const Collection& shard, std::optional<const MasterModel*> model, const Message& job,
             size_t num_threads, const py::object& should_stop) {
  return MessageFrom([&](Monitor monitor) {
    monitor.should_stop = [&] {
      const py::gil_scoped_acquire gil;
      return should_stop().cast<bool>();
    };
    return RunJob(shard, model.value_or(nullptr), ViewOf(job), num_threads, monitor);
  });
}

template <std::string (*kJoin)(std::span<const std::string_view>)>
Message Join(const std::vector<Message>& messages) {
  return MessageFrom([&](const Monitor&) { return kJoin(ViewsOf(messages)); });
}

Message Outline(const Collection& data) {
  return MessageFrom([&](const Monitor& monitor) { return EncodeOutline(data, monitor); });
}

}  // namespace

void BindCluster(py::module_& module) {
  module.def("outline_file_name", &OutlineFileName);
  module.def("open_on_cluster", &Open, "outline"_a, "shard_of_batch"_a, "shard_outlines"_a,
             "owner"_a);
  module.def("cluster_of", &OwnerOf, "data"_a);
  module.def("folder_of", &FolderOf, "data"_a);
  module.def("open_outline", &OpenSaved, "outline"_a, "folder"_a, "read"_a);
  module.def("make_shard", &Shard, "choices"_a);
  module.def("run_job", &Work, "shard"_a, "model"_a, "job"_a, "num_threads"_a, "should_stop"_a);
  module.def("combine_replies", &Join<CombineReplies>, "replies"_a);
  module.def("join_outlines", &Join<JoinOutlines>, "outlines"_a);
  module.def("encode_outline", &Outline, "data"_a);
}

}  // namespace transartm::python
