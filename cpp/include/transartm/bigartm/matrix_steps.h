#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "transartm/bigartm/dictionary.h"
#include "transartm/bigartm/token_matrix.h"
#include "transartm/model_state.h"

// Making matrices from one another. Tokens and topics are matched by name.

namespace transartm::bigartm {

// BigARTM's random Phi for this seed. With `class_ids`, it has no token of another class.
TokenMatrix InitialPhi(const TokenDictionary& dictionary, std::vector<std::string> topic_names,
                       std::span<const std::string> class_ids, int64_t seed, size_t num_threads,
                       const Monitor& monitor = {});

// On other rows and columns. A new token gets `fill`, and a new topic zeros.
TokenMatrix Aligned(const TokenMatrix& matrix, std::shared_ptr<const Tokens> tokens,
                    std::vector<std::string> topic_names, float fill = 0);
bool HaveSameTokens(const TokenMatrix& first, const TokenMatrix& second);

// The weighted sum over the tokens of `dictionary`, or else over all of theirs.
TokenMatrix WeightedSum(std::span<const TokenMatrix> matrices, std::span<const double> weights,
                        std::vector<std::string> topic_names,
                        const TokenDictionary* dictionary = nullptr);
// Without negative values, and with columns that sum to 1 or 0 in each class.
TokenMatrix Normalised(const TokenMatrix& matrix);

// Phi and the counters of one of our models. Where a modality has a block for each transaction
// type, its Phi is their mean, weighted by each topic's counts.
std::pair<TokenMatrix, TokenMatrix> MatricesOf(const ModelState& state);

}  // namespace transartm::bigartm
