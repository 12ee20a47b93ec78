#include "transartm/regularizers/parent_topics.h"

#include <algorithm>

#include "base/settings.h"
#include "base/stop_check.h"
#include "base/sums.h"
#include "interfaces/counterparts.h"
#include "simd/kernels.h"

namespace transartm {
namespace {

constexpr VertexId kAbsent = UINT32_MAX;
// The rows of Phi go to at most this many tasks, each with sums of its own.
constexpr size_t kMostTasks = 32;
constexpr size_t kLeastTaskRows = 2048;
constexpr size_t kTaskSumBytes = 64 << 20;

void NormaliseRows(Matrix& matrix) {
  for (size_t row = 0; row < matrix.rows(); ++row) {
    const double sum = Sum(matrix[row]);
    for (float& value : matrix[row]) {
      value = value > sum * kSmallestProbability ? static_cast<float>(value / sum) : 0;
    }
  }
}

Matrix Transposed(const Matrix& matrix) {
  Matrix result(matrix.columns(), matrix.rows());
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t column = 0; column < matrix.columns(); ++column)
      result[column][row] = matrix[row][column];
  }
  return result;
}

// Here and below, matrices are parents x subtopics.
void Sparsify(const LinkOptions& options, Matrix& counts) {
  Matrix shares = counts;
  if (options.bigartm) NormaliseRows(shares);
  std::vector<double> sums(counts.columns());
  double num_live = 0;
  for (size_t a = 0; a < counts.rows(); ++a) {
    for (size_t s = 0; s < sums.size(); ++s) sums[s] += shares[a][s];
    num_live += Sum(counts[a]) > 0;
  }
  for (size_t a = 0; a < counts.rows(); ++a) {
    const size_t strongest = std::ranges::max_element(counts[a]) - counts[a].begin();
    for (size_t s = 0; s < sums.size(); ++s) {
      float& count = counts[a][s];
      if (count == 0 || sums[s] == 0) continue;
      const double term = options.bigartm ? shares[a][s] / sums[s] : count - sums[s] / num_live;
      if (s == strongest && term < 0) continue;
      count = static_cast<float>(std::max(count + options.sparsing * term, 0.0));
    }
  }
}

// The parent's topics as containers that the subtopics explain.
class Mixture {
 public:
  Mixture(const ParentCounts& parent, const LinkOptions& options, const PhiContext& context,
          const std::string& name)
      : parent_(parent),
        phi_(*context.model.phi),
        psi_(parent.topic_names.size(), phi_.columns()),
        masses_(psi_.rows()) {
    if (!MatchVertices(context)) {
      throw InvalidArgument(name + ": the model shares no vertex with its parent");
    }
    for (size_t a = 0; a < psi_.rows(); ++a) {
      std::copy_n(context.topic_mask.data(), psi_.columns(), psi_.data(a));
    }
    NormaliseRows(psi_);
    for (size_t pass = 0; pass < options.passes; ++pass) {
      psi_ = CountLinks(context.parallel_for);
      for (size_t a = 0; a < psi_.rows(); ++a) masses_[a] = Sum(psi_[a]);
      if (options.sparsing > 0) Sparsify(options, psi_);
      NormaliseRows(psi_);
    }
  }

  TopicLinks Links() const {
    TopicLinks links{Transposed(psi_), Transposed(psi_)};
    for (size_t s = 0; s < psi_.columns(); ++s) {
      for (size_t a = 0; a < psi_.rows(); ++a) links.shares[s][a] *= static_cast<float>(masses_[a]);
    }
    NormaliseRows(links.shares);
    return links;
  }

  // phi_vs dR/dphi_vs = phi_vs sum_a n_va psi_sa / p(v|a)
  void WriteTerm(size_t row, float* out) const {
    const size_t stride = phi_.stride();
    std::fill_n(out, stride, 0.f);
    ForEachRatio(row, [&](uint32_t a, float ratio) { AddScaled(ratio, psi_.data(a), out); });
    const float* phi = phi_.data(row);
    for (size_t s = 0; s < stride; ++s) out[s] *= phi[s];
  }

 private:
  bool MatchVertices(const PhiContext& context) {
    const Layout& layout = *context.model.layout;
    vertices_.assign(phi_.rows(), kAbsent);
    bool any = false;
    for (const BlockId block : context.blocks) {
      const std::vector<BlockId> counterparts =
          CounterpartsOf(layout.vocabulary->blocks()[block], *parent_.vocabulary);
      if (counterparts.size() != 1) continue;
      for (size_t row = layout.block_rows[block].begin; row < layout.block_rows[block].end; ++row) {
        const std::string_view name = layout.vocabulary->name(static_cast<VertexId>(row));
        vertices_[row] = parent_.vocabulary->Find(counterparts[0], name).value_or(kAbsent);
        any |= vertices_[row] != kAbsent;
      }
    }
    return any;
  }

  void AddScaled(float scale, const float* values, float* sums) const {
    for (size_t s = 0, stride = phi_.stride(); s < stride; ++s) sums[s] += scale * values[s];
  }

  // Calls visit(a, n_va / p(v|a)).
  template <typename Visit>
  void ForEachRatio(size_t row, Visit visit) const {
    const VertexId vertex = vertices_[row];
    if (vertex == kAbsent) return;
    for (size_t i = parent_.offsets[vertex]; i < parent_.offsets[vertex + 1]; ++i) {
      const float probability = dot_(phi_.data(row), psi_.data(parent_.topics[i]), phi_.stride());
      if (probability >= kSmallestProbability)
        visit(parent_.topics[i], parent_.counts[i] / probability);
    }
  }

  // n_sa = psi_sa sum_v n_va phi_vs / p(v|a)
  Matrix CountLinks(const ParallelFor& parallel_for) const {
    const size_t affordable = kTaskSumBytes / Matrix::BytesFor(psi_.rows(), psi_.columns());
    const size_t num_tasks =
        std::clamp<size_t>(std::min(phi_.rows() / kLeastTaskRows, affordable), 1, kMostTasks);
    std::vector<Matrix> sums(num_tasks, Matrix(psi_.rows(), psi_.columns()));
    parallel_for(num_tasks, [&](size_t task) {
      const size_t end = phi_.rows() * (task + 1) / num_tasks;
      for (size_t row = phi_.rows() * task / num_tasks; row < end; ++row) {
        ForEachRatio(row, [&](uint32_t a, float ratio) {
          AddScaled(ratio, phi_.data(row), sums[task].data(a));
        });
      }
    });
    Matrix counts(psi_.rows(), psi_.columns());
    for (size_t a = 0; a < counts.rows(); ++a) {
      for (const Matrix& part : sums) AddScaled(1, part.data(a), counts.data(a));
      for (size_t s = 0; s < counts.columns(); ++s) counts[a][s] *= psi_[a][s];
    }
    return counts;
  }

  const ParentCounts& parent_;
  const Matrix& phi_;
  const decltype(simd::MatrixKernels::dot) dot_ = simd::ActiveKernels().matrix.dot;
  std::vector<VertexId> vertices_;  // the parent's, by row of Phi
  Matrix psi_;
  std::vector<double> masses_;  // by parent
};

}  // namespace

ParentTopics::ParentTopics(RegularizerOptions options, ParentCounts parent, LinkOptions links)
    : PhiRegularizer(kKind, std::move(options)), parent_(std::move(parent)), links_(links) {
  RequireRange(name() + ": sparsing", links.sparsing, 0, 1e9);
  RequireRange(name() + ": passes", static_cast<double>(links.passes), 1, 1000);
}

ParentTopics::ParentTopics(const Parameters& parameters)
    : ParentTopics(RegularizerOptions::From(parameters), ParentCounts::From(parameters),
                   {parameters.Number("sparsing", 0),
                    parameters.Count("passes", LinkOptions().passes), parameters.Flag("bigartm")}) {
}

void ParentTopics::Describe(Parameters& parameters) const {
  parent_.Describe(parameters);
  parameters.Set("sparsing", links_.sparsing);
  parameters.Set("passes", static_cast<double>(links_.passes));
  parameters.Set("bigartm", links_.bigartm);
}

TopicLinks ParentTopics::Links(const ModelState& model, const Monitor& monitor) const {
  const std::vector<BlockId> blocks = model.layout->Blocks(options().scope, name());
  const std::vector<float> mask = model.layout->TopicMask(options().scope, name());
  StopCheck check_stop(monitor);
  const ParallelFor in_turn = [&](size_t count, const std::function<void(size_t)>& task) {
    for (size_t index = 0; index < count; ++index) {
      check_stop();
      task(index);
    }
  };
  return Mixture(parent_, links_, {model, blocks, mask, in_turn}, name()).Links();
}

PhiRegularizer::Term ParentTopics::Prepare(const PhiContext& context) const {
  return [mixture = std::make_shared<const Mixture>(parent_, links_, context, name()),
          stride = context.model.phi->stride()](BlockId, RowRange rows, float* out) {
    for (size_t row = rows.begin; row < rows.end; ++row, out += stride)
      mixture->WriteTerm(row, out);
  };
}

}  // namespace transartm
