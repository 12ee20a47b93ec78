// What transartm.artm stands on.

#include <cmath>

#include "common.h"
#include "text_source.h"
#include "transartm/bigartm/master.h"
#include "transartm/bigartm/matrix_steps.h"
#include "transartm/error.h"

namespace transartm::python {
namespace {

using namespace bigartm;
using Path = std::filesystem::path;
using Names = std::vector<std::string>;
using Numbers = std::vector<double>;

template <typename Work>
auto Released(Work work) {
  return Monitored(py::none(), work);
}

Collection ReadText(const py::object& text, const py::object& vocabulary, const BuildOptions& build,
                    const std::optional<Path>& folder, const py::object& progress) {
  const ReadOptions options{.build = build, .folder = folder, .bigartm = true};
  const TextSource source = ToSource(text);
  const TextSource words = vocabulary.is_none() ? TextSource() : ToSource(vocabulary);
  return Monitored(progress, [&](const Monitor& m) {
    return words.read ? ReadUci(source, words, options, m) : ReadVowpalWabbit(source, options, m);
  });
}

Corpus Open(const std::vector<std::pair<Path, std::optional<std::string>>>& batches,
            uint64_t memory_bytes, const py::object& progress) {
  std::vector<BatchFile> files;
  for (const auto& [path, content] : batches) files.push_back({path, content});
  return Monitored(
      progress, [&](const Monitor& m) { return OpenBatches(std::move(files), memory_bytes, m); });
}

void BindBatches(py::module_& module) {
  py::class_<Corpus>(module, "BigArtmCorpus")
      .def(py::init(&Open), "batches"_a, "memory_bytes"_a, "progress"_a)
      .def_readonly("collection", &Corpus::collection);
  module.def("bigartm_read_text", &ReadText, "text"_a, "vocabulary"_a, "build"_a, "folder"_a,
             "progress"_a);
  module.def(
      "bigartm_write_batches",
      [](const Collection& data, const std::vector<Path>& paths, const Names& ids,
         const Names& modalities, const py::object& progress) {
        Monitored(progress,
                  [&](const Monitor& m) { WriteBatches(data, paths, ids, modalities, m); });
      },
      "data"_a, "paths"_a, "ids"_a, "modalities"_a, "progress"_a);
  module.def("with_bigartm_names", &WithBigArtmNames, "data"_a);
  module.def("with_native_names", &WithNativeNames, "data"_a);
  module.def(
      "bigartm_read_messages",
      [](const Path& path) {
        std::vector<py::bytes> messages;
        ReadMessages(path, [&](std::string_view message) { messages.emplace_back(message); });
        return messages;
      },
      "path"_a);
  module.def(
      "bigartm_write_messages",
      [](const Path& path, const Names& messages) {
        WriteMessages(path, messages.size(), [&](size_t index) { return messages[index]; });
      },
      "path"_a, "messages"_a);
}

// The class and the name of each of the rows.
template <typename Rows>
std::pair<py::list, py::list> Labels(const Vocabulary& vocabulary, size_t count, Rows row_at) {
  std::vector<py::str> classes;
  for (const Block& block : vocabulary.blocks()) classes.emplace_back(block.modality);
  std::pair<py::list, py::list> labels;
  for (VertexId i = 0; i < count; ++i) {
    labels.first.append(classes[vocabulary.block_of(row_at(i))]);
    labels.second.append(vocabulary.name(row_at(i)));
  }
  return labels;
}

TokenDictionary FromColumns(const Names& classes, const Names& tokens, const Array<float>& numbers,
                            uint64_t num_items) {
  if (classes.size() != tokens.size() || static_cast<size_t>(numbers.size()) != 3 * tokens.size()) {
    throw InvalidArgument("each token needs a class, a value, a tf and a df");
  }
  TokenDictionary dictionary{.num_items = num_items};
  for (size_t i = 0; i < tokens.size(); ++i) {
    const float* row = numbers.data() + 3 * i;
    dictionary.Add(classes[i], tokens[i], row[0], row[1], row[2]);
  }
  return dictionary;
}

TokenDictionary Filtered(const TokenDictionary& dictionary, const py::dict& settings) {
  const Parameters values = ToParameters(settings);
  TokenFilter filter{.recalculate_value = values.Flag("recalculate_value")};
  for (const auto& [name, bound] : {std::pair{"min_df", &filter.min_df},
                                    {"max_df", &filter.max_df},
                                    {"min_df_rate", &filter.min_df_rate},
                                    {"max_df_rate", &filter.max_df_rate},
                                    {"min_tf", &filter.min_tf},
                                    {"max_tf", &filter.max_tf}}) {
    *bound = values.Number(name, *bound);
  }
  if (!values.String("class_id").empty()) filter.class_id = values.String("class_id");
  if (values.OptionalNumber("max_dictionary_size"))
    filter.max_size = values.Count("max_dictionary_size", 0);
  return Released([&](const Monitor&) { return dictionary.Filter(filter); });
}

void BindTokenDictionary(py::module_& module) {
  using Self = const TokenDictionary&;
  py::classh<TokenDictionary>(module, "BigArtmDictionary")
      .def(py::init(&FromColumns), "classes"_a, "tokens"_a, "numbers"_a, "num_items"_a)
      .def("__len__", &TokenDictionary::size)
      .def_readonly("num_items", &TokenDictionary::num_items)
      .def_property_readonly("num_pairs", [](Self d) { return d.pairs.size(); })
      .def("labels", [](Self d) { return Labels(d.vocabulary, d.size(), std::identity()); })
      .def("numbers",
           [](Self d) { return std::tuple(ToArray(d.value), ToArray(d.tf), ToArray(d.df)); })
      .def("filter", &Filtered, "settings"_a)
      .def_static(
          "gather",
          [](const Collection& data, const py::object& vocabulary) {
            const TextSource words = vocabulary.is_none() ? TextSource() : ToSource(vocabulary);
            return Released([&](const Monitor& m) {
              return TokenDictionary::Gather(data, words.read ? &words : nullptr, m);
            });
          },
          "data"_a, "vocabulary"_a)
      .def(
          "with_pairs_from",
          [](Self d, const py::object& text, bool symmetric) {
            const TextSource source = ToSource(text);
            return Released(
                [&](const Monitor& m) { return WithPairsFrom(d, source, symmetric, m); });
          },
          "text"_a, "symmetric"_a)
      .def(
          "with_counted_pairs",
          [](Self d, const Collection& data, size_t window, double min_tf, uint64_t min_df,
             const std::string& measure) {
            return Released([&](const Monitor& m) {
              return d.WithCountedPairs(data, {window, min_tf, min_df}, measure, m);
            });
          },
          "data"_a, "window"_a, "min_tf"_a, "min_df"_a, "measure"_a)
      .def("write_pairs", &WritePairs, "path"_a, py::call_guard<py::gil_scoped_release>())
      .def_static("load", &bigartm::LoadDictionary, "path"_a,
                  py::call_guard<py::gil_scoped_release>())
      .def("save", &bigartm::SaveDictionary, "name"_a, "path"_a,
           py::call_guard<py::gil_scoped_release>())
      .def_static("decode", &bigartm::DecodeDictionary, "message"_a)
      .def(
          "encode",
          [](Self d, const std::string& name) {
            return py::bytes(bigartm::EncodeDictionary(d, name));
          },
          "name"_a)
      .def_static(
          "read_text",
          [](const py::object& text) {
            const TextSource source = ToSource(text);
            return Released([&](const Monitor& m) { return ReadDictionaryText(source, m); });
          },
          "text"_a)
      .def("text", &DictionaryText, "name"_a);
}

// In the listed order of the tokens.
py::array_t<float> ValuesOf(const TokenMatrix& matrix) {
  const size_t topics = matrix.topic_names.size();
  py::array_t<float> array({matrix.tokens->order.size(), topics});
  float* out = array.mutable_data();
  for (const VertexId row : matrix.tokens->order)
    out = std::copy_n(matrix.values->data(row), topics, out);
  return array;
}

TokenMatrix WithValues(const TokenMatrix& matrix, const Array<float>& array) {
  const auto values = std::make_shared<Matrix>(matrix.values->rows(), matrix.values->columns());
  if (static_cast<size_t>(array.size()) != values->rows() * values->columns() ||
      !std::ranges::all_of(AsSpan(array), [](float value) { return std::isfinite(value); })) {
    throw InvalidArgument("an attached matrix must keep its shape, and hold only finite numbers");
  }
  for (size_t i = 0; i < values->rows(); ++i) {
    std::copy_n(array.data() + i * values->columns(), values->columns(),
                values->data(matrix.tokens->order[i]));
  }
  return {matrix.topic_names, matrix.tokens, values};
}

void BindTokenMatrix(py::module_& module) {
  using Self = const TokenMatrix&;
  py::class_<TokenMatrix>(module, "BigArtmMatrix")
      .def("__len__", [](Self m) { return m.values->rows(); })
      .def_readonly("topic_names", &TokenMatrix::topic_names)
      .def("labels",
           [](Self m) {
             return Labels(*m.tokens->vocabulary, m.values->rows(),
                           [&](size_t i) { return m.tokens->order[i]; });
           })
      .def_property_readonly("class_ids", [](Self m) { return m.tokens->vocabulary->Modalities(); })
      .def("values", &ValuesOf)
      .def("with_values", &WithValues, "values"_a)
      .def(
          "aligned",
          [](Self m, Self tokens, const Names& topics) {
            return Aligned(m, tokens.tokens, topics);
          },
          "tokens"_a, "topic_names"_a)
      .def("has_tokens_of", &HaveSameTokens, "other"_a)
      .def("normalised", &Normalised, py::call_guard<py::gil_scoped_release>())
      .def(
          "save",
          [](Self matrix, const std::string& name, const Path& path) {
            Released([&](const Monitor& m) { SaveMatrix(matrix, name, path, m); });
          },
          "name"_a, "path"_a)
      .def_static(
          "load",
          [](const Path& path) {
            return Released([&](const Monitor& m) { return LoadMatrix(path, m); });
          },
          "path"_a)
      .def_static(
          "random",
          [](const TokenDictionary& dictionary, const Names& topics, const Names& classes,
             int64_t seed, size_t threads) {
            return Released([&](const Monitor& m) {
              return InitialPhi(dictionary, topics, classes, seed, threads, m);
            });
          },
          "dictionary"_a, "topic_names"_a, "class_ids"_a, "seed"_a, "num_threads"_a)
      .def_static(
          "weighted_sum",
          [](const std::vector<TokenMatrix>& matrices, const Numbers& weights, const Names& topics,
             std::optional<const TokenDictionary*> dictionary) {
            return Released([&](const Monitor&) {
              return WeightedSum(matrices, weights, topics, dictionary.value_or(nullptr));
            });
          },
          "matrices"_a, "weights"_a, "topic_names"_a, "dictionary"_a)
      .def_static("of_state", &MatricesOf, "state"_a, py::call_guard<py::gil_scoped_release>());
}

// Ids, titles, columns and values.
using Table = std::tuple<std::vector<int32_t>, py::list, Names, py::array_t<float>>;

Table ToTable(DocumentTable table) {
  py::list titles;
  for (size_t d = 0; d < table.titles.size(); ++d) titles.append(table.titles[d]);
  return {std::move(table.ids), titles, std::move(table.columns), ToArray(std::move(table.values))};
}

py::dict ToDicts(const ScoreValues& scores) {
  py::dict by_name;
  for (const auto& [name, fields] : scores) by_name[py::str(name)] = ToDict(fields);
  return by_name;
}

void BindSettings(py::module_& module) {
  py::class_<Part>(module, "BigArtmPart")
      .def(py::init([](const std::string& kind, const py::dict& values,
                       std::optional<std::shared_ptr<const TokenDictionary>> dictionary) {
             return Part{{kind, ToParameters(values)}, dictionary.value_or(nullptr)};
           }),
           "kind"_a, "parameters"_a, "dictionary"_a);
  py::class_<Settings>(module, "BigArtmSettings")
      .def(py::init<std::string, std::string, std::string, size_t, size_t,
                    std::map<std::string, double>, std::map<std::string, double>, std::vector<Part>,
                    std::vector<Part>, bool, bool, std::optional<TokenMatrix>, double>(),
           "phi_name"_a, "counts_name"_a, "theta_name"_a, "num_threads"_a, "num_document_passes"_a,
           "class_weights"_a, "type_weights"_a, "regularizers"_a, "scores"_a, "cache_theta"_a,
           "reuse_theta"_a, "parent"_a, "parent_weight"_a);
}

void FitOnline(Master& master, const Corpus& data, const Settings& settings, double tau0,
               double kappa, size_t update_every,
               const std::vector<std::tuple<size_t, double, double>>& updates, bool asynchronous,
               const Numbers& weights, const py::object& progress) {
  OnlineOptions options{asynchronous, tau0, kappa, update_every, {}, weights};
  for (const auto& [end, decay, weight] : updates) options.updates.push_back({end, decay, weight});
  Monitored(progress, [&](const Monitor& m) { master.FitOnline(data, settings, options, m); });
}

std::optional<Table> Process(Master& master, const Corpus& data, const Settings& settings,
                             const std::string& counts_name, bool returns_theta, bool caches_theta,
                             const py::object& progress) {
  const ThetaCache theta = Monitored(progress, [&](const Monitor& m) {
    return master.Process(data, settings, counts_name, returns_theta || caches_theta, m);
  });
  if (caches_theta) master.KeepTheta(theta, settings);
  return returns_theta ? std::optional(ToTable(Joined(theta))) : std::nullopt;
}

void BindMaster(py::module_& module) {
  py::class_<Master>(module, "BigArtmMaster")
      .def(py::init())
      .def("copy", [](const Master& master) { return master; })
      .def("matrices", [](const Master& master) { return master.matrices; })
      .def(
          "put",
          [](Master& master, const std::string& name, const TokenMatrix& matrix) {
            master.matrices[name] = matrix;
          },
          "name"_a, "matrix"_a)
      .def(
          "drop", [](Master& master, const std::string& name) { master.matrices.erase(name); },
          "name"_a)
      .def("matrix", &Master::matrix, "name"_a, py::return_value_policy::copy)
      .def("rename_topics", &Master::RenameTopics, "old_names"_a, "new_names"_a)
      .def("theta", [](const Master& master) { return ToTable(Joined(master.theta_cache)); })
      .def("clear_theta",
           [](Master& master) {
             master.theta_cache.clear();
             master.psi = nullptr;
           })
      .def("clear_scores", [](Master& master) { master.document_scores.clear(); })
      .def("take_history",
           [](Master& master) {
             std::vector<py::dict> rows;
             for (const ScoreValues& row : std::exchange(master.score_history, {}))
               rows.push_back(ToDicts(row));
             return rows;
           })
      .def(
          "fit_offline",
          [](Master& master, const Corpus& data, const Settings& settings, size_t passes,
             double decay, const Numbers& weights, const py::object& progress) {
            Monitored(progress, [&](const Monitor& m) {
              master.FitOffline(data, settings, {passes, decay, weights}, m);
            });
          },
          "data"_a, "settings"_a, "passes"_a, "decay"_a, "weights"_a, "progress"_a)
      .def("fit_online", &FitOnline, "data"_a, "settings"_a, "tau0"_a, "kappa"_a, "update_every"_a,
           "updates"_a, "asynchronous"_a, "weights"_a, "progress"_a)
      .def("process", &Process, "data"_a, "settings"_a, "counts_name"_a, "returns_theta"_a,
           "caches_theta"_a, "progress"_a)
      .def(
          "regularize",
          [](const Master& master, const Settings& settings) {
            return Released([&](const Monitor& m) { return master.Regularize(settings, m); });
          },
          "settings"_a)
      .def(
          "transaction_topics",
          [](const Master& master, const Corpus& data, const Settings& settings) {
            return ToTable(Released(
                [&](const Monitor& m) { return master.TransactionTopics(data, settings, m); }));
          },
          "data"_a, "settings"_a)
      .def(
          "predict",
          [](Master& master, const Corpus& data, const Settings& settings,
             const std::string& class_id) {
            return ToTable(Released(
                [&](const Monitor& m) { return master.Predict(data, settings, class_id, m); }));
          },
          "data"_a, "settings"_a, "class_id"_a)
      .def(
          "psi",
          [](const Master& master, const Settings& settings) {
            return ToTable(Released([&](const Monitor& m) { return master.Psi(settings, m); }));
          },
          "settings"_a)
      .def(
          "scores",
          [](const Master& master, const Settings& settings) {
            return ToDicts(Released([&](const Monitor& m) { return master.Scores(settings, m); }));
          },
          "settings"_a)
      .def(
          "to_master_model",
          [](const Master& master, const Settings& settings) {
            return Released([&](const Monitor& m) { return master.ToMasterModel(settings, m); });
          },
          "settings"_a);
}

}  // namespace

void BindBigArtm(py::module_& module) {
  BindBatches(module);
  BindTokenDictionary(module);
  BindTokenMatrix(module);
  BindSettings(module);
  BindMaster(module);
}

}  // namespace transartm::python
