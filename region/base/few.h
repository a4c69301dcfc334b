#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>

namespace regiondb::region {

/// A vector that allocates nothing while it is as short as most writes leave it.
template <typename Item, std::size_t usual = 8>
using Few = boost::container::small_vector<Item, usual>;

}  // namespace regiondb::region
