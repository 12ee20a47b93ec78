#pragma once

#include <span>
#include <string>
#include <string_view>

namespace transartm {

bool IsUtf8(std::string_view text);

// Parts of error messages.

// 'text', cut short where it is long, with bytes that cannot be shown escaped.
std::string Quote(std::string_view text);
// 'a', 'b', 'c' and 4 more
std::string QuoteList(std::span<const std::string> names, size_t most = 10);
std::string FormatNumber(double value);
std::string FormatBytes(double bytes);

// Returns the position of `name` in `known`. Otherwise throws InvalidArgument, such as
// "transaction_weights: unknown transaction type 'veiw'; nearest names: 'view', 'buy'".
size_t IndexOfName(std::string_view parameter, std::string_view what, std::string_view name,
                   std::span<const std::string> known);

}  // namespace transartm
