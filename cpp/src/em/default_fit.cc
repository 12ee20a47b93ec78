#include "em/default_fit.h"

#include <cmath>

#include "em/e_step.h"
#include "em/learning.h"
#include "em/m_step.h"

namespace transartm {

// Smoothed EM until the likelihood stops rising.
Evaluation RunDefaultFit(const Training& training, const FitOptions& options) {
  {
    ModelState state = *training.store.state();
    state.theta_prior.assign(state.num_topics(), 5.f / static_cast<float>(state.num_topics()));
    state.phi_prior.assign(state.layout->block_rows.size(), 0.01f);
    training.store.Publish(std::move(state));
  }
  EStep e_step(training.options, *training.store.state()->layout, training.data, training.pool);
  MStep m_step(training.options, training.store, training.pool);
  Evaluation evaluation;
  double previous = 0;
  for (size_t pass = 0; pass < options.max_passes.value_or(200); ++pass) {
    std::shared_ptr<Matrix> counters = m_step.ZeroCounters();
    evaluation = e_step.Run(*training.store.state(), {.last_batch = training.data.num_batches(),
                                                      .counters = counters.get()});
    m_step.Update(std::move(counters), {});
    LearnFromTheta(training);
    m_step.Record(evaluation, pass);
    training.monitor.Report({"passes", pass + 1});
    const double perplexity = evaluation.Total().Perplexity();
    if (pass > 10 && std::abs(previous - perplexity) < 1e-3 * perplexity) break;
    previous = perplexity;
  }
  return evaluation;
}

}  // namespace transartm
