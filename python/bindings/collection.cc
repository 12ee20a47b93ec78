#include "transartm/collection.h"

#include "common.h"
#include "transartm/collection_builder.h"

namespace transartm::python {
namespace {

StringTable ContainerIds(const Collection& data) {
  StringTable ids;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const auto batch = data.LoadBatch(index);
    for (size_t d = 0; d < batch->num_containers(); ++d) ids.push_back(batch->container_ids[d]);
  }
  return ids;
}

py::list BlockNames(const Vocabulary& vocabulary) {
  py::list blocks;
  for (const auto& [type, modality] : vocabulary.blocks()) {
    blocks.append(py::make_tuple(type, modality));
  }
  return blocks;
}

StringTable VertexNames(const Vocabulary& vocabulary, BlockId block) {
  StringTable names;
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    if (vocabulary.block_of(vertex) == block) names.push_back(vocabulary.name(vertex));
  }
  return names;
}

std::pair<std::string_view, std::string_view> ModalityAndName(const Vocabulary& vocabulary,
                                                              VertexId vertex) {
  if (vertex >= vocabulary.size()) throw py::index_error();
  return {vocabulary.blocks()[vocabulary.block_of(vertex)].modality, vocabulary.name(vertex)};
}

StringTable ShownNames(const ModalityInfo& info, const StringTable& vertices) {
  StringTable names;
  for (size_t i = 0; i < vertices.size(); ++i) {
    const auto found = info.display_names.find(std::string(vertices[i]));
    names.push_back(found == info.display_names.end() ? vertices[i] : found->second);
  }
  return names;
}

}  // namespace

void BindCollection(py::module_& module) {
  module.attr("DEFAULT_TYPE") = kDefaultType;
  module.attr("DEFAULT_MODALITY") = kDefaultModality;

  py::class_<ModalityInfo>(module, "ModalityInfo")
      .def(py::init<std::string, std::map<std::string, std::string>>(), "dtype"_a,
           "display_names"_a)
      .def("shown", &ShownNames, "vertices"_a)
      .def_readonly("dtype", &ModalityInfo::dtype)
      .def_readonly("display_names", &ModalityInfo::display_names);

  py::class_<Metadata>(module, "Metadata")
      .def(py::init<std::string, std::string, std::map<std::string, ModalityInfo>,
                    std::map<std::string, std::string>>(),
           "container_name"_a, "container_dtype"_a, "modalities"_a, "attributes"_a)
      .def_readonly("container_name", &Metadata::container_name)
      .def_readonly("container_dtype", &Metadata::container_dtype)
      .def_readonly("modalities", &Metadata::modalities)
      .def_readonly("attributes", &Metadata::attributes);

  py::class_<BuildOptions>(module, "BuildOptions")
      .def(py::init())
      .def_readwrite("batch_edges", &BuildOptions::batch_edges)
      .def_readwrite("batch_containers", &BuildOptions::batch_containers)
      .def_readwrite("keep_order", &BuildOptions::keep_order);

  py::classh<Vocabulary>(module, "Vocabulary")
      .def("__len__", &Vocabulary::size)
      .def_property_readonly("blocks", &BlockNames)
      .def_property_readonly("types", &Vocabulary::Types)
      .def_property_readonly("modalities", &Vocabulary::Modalities)
      .def("vertex", &ModalityAndName, "number"_a)
      .def("names", &VertexNames, "block"_a);

  py::class_<Collection>(module, "Collection")
      .def_property_readonly("vocabulary", &Collection::shared_vocabulary)
      .def_property_readonly("metadata", &Collection::metadata)
      .def_property_readonly("ordered", &Collection::ordered)
      .def_property_readonly("in_memory", &Collection::in_memory)
      .def_property_readonly("num_batches", &Collection::num_batches)
      .def_property_readonly("num_containers", &Collection::num_containers)
      .def_property_readonly("num_edges", &Collection::num_edges)
      .def("container_ids", &ContainerIds, py::call_guard<py::gil_scoped_release>())
      .def("slice", &Collection::Slice, "first"_a, "last"_a)
      .def("with_metadata", &Collection::WithMetadata, "metadata"_a);
}

}  // namespace transartm::python
