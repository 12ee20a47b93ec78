#include "transartm/regularizers/smooth_graph.h"

#include "base/settings.h"
#include "regularizers/neighbours.h"
#include "regularizers/support.h"

namespace transartm {
namespace {

enum class Form { kSquares, kKl, kBigArtm };

Form FormOf(const std::string& name, const std::string& owner) {
  const std::string names[] = {"squares", "kl", "bigartm"};
  return static_cast<Form>(IndexOfName(owner, "form", name, names));
}

// By row, 1 / sum_t n_t phi_vt.
std::vector<float> InverseCounts(const PhiContext& context) {
  const ModelState& model = context.model;
  std::vector<float> inverses(model.phi->rows());
  const auto dot = simd::ActiveKernels().matrix.dot;
  for (const BlockId block : context.blocks) {
    const RowRange rows = model.layout->block_rows[block];
    for (size_t row = rows.begin; row < rows.end; ++row) {
      inverses[row] =
          Ratio(1, dot(model.phi->data(row), model.topic_mass->data(block), model.phi->stride()));
    }
  }
  return inverses;
}

struct GraphTerm {
  void operator()(BlockId block, size_t u, float* out) const {
    if (degrees[u] == 0) return;
    const Matrix& phi = *model.phi;
    const size_t topics = phi.columns();
    const float* mass = model.topic_mass->data(block);
    for (const auto& [v, weight] : neighbours[u]) {
      AddScaled(phi.data(v), weight * inverse_sizes[v], topics, out);
    }
    // out_t becomes sum_v S_uv (p_vt - p_ut), and then the term.
    const float* own = at_counts ? model.counts->data(u) : phi.data(u);
    const float own_scale = at_counts && sizes_vary ? Ratio(1, counts[u]) : inverse_sizes[u];
    const auto p = [&](size_t t) { return own[t] * own_scale * (at_counts ? 1 : mass[t]); };
    for (size_t t = 0; t < topics; ++t) out[t] = mask[t] * (out[t] * mass[t] - degrees[u] * p(t));
    // Where D_u is the count, it depends on phi too, and the term leaves that count as it is.
    float shift = 0;
    for (size_t t = 0; t < topics && sizes_vary; ++t) {
      shift += form == Form::kKl ? out[t] : p(t) * out[t];
    }
    for (size_t t = 0; t < topics; ++t) {
      if (form == Form::kSquares) out[t] = p(t) * (out[t] - shift);
      if (form == Form::kKl) out[t] -= p(t) * shift;
      if (form == Form::kBigArtm) out[t] *= mass[t] * inverse_sizes[u];
      out[t] *= scales[u];
    }
  }

  const ModelState& model;
  std::span<const float> mask;
  Form form;
  bool sizes_vary;
  bool at_counts;  // p_ut comes from the new counts, which the term then cannot exceed
  Neighbours neighbours;
  // By row.
  std::vector<float> inverse_sizes, counts, degrees, scales;
};

// The scale at which the links weigh as much as the linked vertices' counts, damped for each
// vertex as an implicit step would be.
void ScaleToCounts(RowRange rows, double strength, GraphTerm& term) {
  double counts = 0, degrees = 0;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    counts += term.degrees[row] > 0 ? term.counts[row] : 0;
    degrees += term.degrees[row];
  }
  const auto unit = static_cast<float>(degrees > 0 ? counts / degrees : 0);
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const float pull = static_cast<float>(std::abs(strength)) * unit * term.degrees[row];
    term.scales[row] = unit * Ratio(term.counts[row], term.counts[row] + pull);
  }
}

}  // namespace

SmoothGraphOptions SmoothGraphOptions::From(const Parameters& parameters) {
  return {parameters.String("form", SmoothGraphOptions().form), GetMap(parameters, "sizes"),
          parameters.Flag("directed")};
}

SmoothGraph::SmoothGraph(std::string kind, RegularizerOptions options, VertexPairs edges,
                         SmoothGraphOptions graph)
    : PairRegularizer(std::move(kind), std::move(options), std::move(edges), graph.directed),
      graph_(std::move(graph)) {
  RequireModality(*this, "the linked vertices");
  RequireWeights(graph_.sizes, 1e-9, name() + ": sizes");
  const Form form = FormOf(graph_.form, name());
  if (form == Form::kKl && !graph_.sizes.empty()) {
    throw InvalidArgument(name() + ": the form 'kl' takes no sizes");
  }
  if (form == Form::kBigArtm && has_strength()) {
    throw InvalidArgument(name() + ": the form 'bigartm' takes tau, not strength");
  }
}

SmoothGraph::SmoothGraph(const Parameters& parameters)
    : SmoothGraph(RegularizerOptions::From(parameters), VertexPairs(parameters),
                  SmoothGraphOptions::From(parameters)) {}

void SmoothGraph::DescribeForm(Parameters& parameters) const {
  parameters.Set("form", graph_.form);
  SetMap(parameters, "sizes", graph_.sizes);
}

void SmoothGraph::Describe(Parameters& parameters) const {
  PairRegularizer::Describe(parameters);
  DescribeForm(parameters);
}

// With g_ut = sum_v S_uv (p_vt - p_ut), phi_ut dR/dphi_ut is p_ut g_ut for squares, and g_ut at the
// estimate p_ut = n_ut / n_u for kl.
PhiRegularizer::Term SmoothGraph::Prepare(const PhiContext& context) const {
  const size_t num_rows = context.model.phi->rows();
  const Form form = FormOf(graph_.form, name());
  GraphTerm term{.model = context.model,
                 .mask = context.topic_mask,
                 .form = form,
                 .sizes_vary = graph_.sizes.empty(),
                 .at_counts = has_strength() || form == Form::kKl,
                 .neighbours = Neighbours(pairs_, directed_, context, name()),
                 .counts = RowSums(context, *context.model.counts),
                 .degrees = std::vector(num_rows, 0.f),
                 .scales = std::vector(num_rows, 1.f)};
  if (term.sizes_vary) {
    term.inverse_sizes = InverseCounts(context);
  } else {
    term.inverse_sizes = WeightsByRow(graph_.sizes, 1, context, name() + ": sizes");
    for (float& size : term.inverse_sizes) size = 1 / size;
  }
  for (const BlockId block : context.blocks) {
    const RowRange rows = context.model.layout->block_rows[block];
    for (size_t u = rows.begin; u < rows.end; ++u) {
      for (const auto& link : term.neighbours[u]) term.degrees[u] += link.weight;
    }
    if (has_strength()) ScaleToCounts(rows, Coefficient(context.model.num_updates), term);
  }
  return RowByRow(context, std::move(term));
}

}  // namespace transartm
