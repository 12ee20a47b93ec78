#include "transartm/io.h"

#include <pybind11/stl/filesystem.h>

#include "common.h"
#include "text_source.h"

namespace transartm::python {
namespace {

using Path = std::filesystem::path;

Collection ReadText(const py::object& text, const py::object& vocabulary, const BuildOptions& build,
                    const std::optional<Path>& folder, bool overwrite, size_t num_threads,
                    const py::object& progress) {
  const ReadOptions options{build, folder, overwrite, num_threads};
  const TextSource source = ToSource(text);
  const TextSource words = vocabulary.is_none() ? TextSource() : ToSource(vocabulary);
  return Monitored(progress, [&](const Monitor& monitor) {
    return words.read ? ReadUci(source, words, options, monitor)
                      : ReadVowpalWabbit(source, options, monitor);
  });
}

void WriteText(const Collection& data, const Path& path, const py::object& compress,
               const py::object& progress) {
  std::function<std::string(std::string_view)> filter;
  if (!compress.is_none()) {
    filter = [&](std::string_view piece) {
      const py::gil_scoped_acquire gil;
      return compress(py::bytes(piece)).cast<std::string>();
    };
  }
  Monitored(progress,
            [&](const Monitor& monitor) { WriteVowpalWabbit(data, path, monitor, filter); });
}

Collection Save(const Collection& data, const Path& folder, bool overwrite,
                const py::object& progress) {
  return Monitored(progress, [&](const Monitor& monitor) {
    return SaveCollection(data, folder, overwrite, monitor);
  });
}

Collection Open(const Path& folder) {
  return Monitored(py::none(),
                   [&](const Monitor& monitor) { return OpenCollection(folder, monitor); });
}

py::bytes Encode(const Collection& data) {
  return Monitored(py::none(),
                   [&](const Monitor& monitor) { return EncodeCollection(data, monitor); });
}

Collection Decode(const py::bytes& encoded) {
  const std::string_view bytes(encoded);
  return Monitored(py::none(),
                   [&](const Monitor& monitor) { return DecodeCollection(bytes, monitor); });
}

}  // namespace

void BindIo(py::module_& module) {
  module.def("read_text", &ReadText, "text"_a, "vocabulary"_a, "build"_a, "folder"_a, "overwrite"_a,
             "num_threads"_a, "progress"_a);
  module.def("find_uci_vocabulary", &FindUciVocabulary, "docword"_a);
  module.def("write_vowpal_wabbit", &WriteText, "data"_a, "path"_a, "compress"_a, "progress"_a);
  module.def("save_collection", &Save, "data"_a, "folder"_a, "overwrite"_a, "progress"_a);
  module.def("open_collection", &Open, "folder"_a);
  module.def("encode_collection", &Encode, "data"_a);
  module.def("decode_collection", &Decode, "encoded"_a);
}

}  // namespace transartm::python
