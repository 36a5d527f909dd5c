// The common part of NVTX's C++ interface. Its objects take their arguments and do nothing.
#pragma once
#include <cstdint>
#include <string>

#include "nvToolsExt.h"

namespace nvtx3 {
inline namespace v1 {

template <class Self> struct __ignoring {
  template <class... Arguments> constexpr __ignoring(const Arguments &...) noexcept {}
};

struct rgb : __ignoring<rgb> {
  using __ignoring::__ignoring;
};
struct argb : rgb {
  using rgb::rgb;
};
struct color : __ignoring<color> {
  using __ignoring::__ignoring;
};
struct category : __ignoring<category> {
  using id_type = uint32_t;
  using __ignoring::__ignoring;
};
struct message : __ignoring<message> {
  using __ignoring::__ignoring;
};
struct payload : __ignoring<payload> {
  using __ignoring::__ignoring;
};

struct event_attributes : __ignoring<event_attributes> {
  using __ignoring::__ignoring;
  const nvtxEventAttributes_t *get() const noexcept { return nullptr; }
};

// The one object that stands for a tag.
template <class Self> struct __singleton : __ignoring<Self> {
  using __ignoring<Self>::__ignoring;
  template <class Tag = void> static const Self &get() noexcept {
    static const Self only;
    return only;
  }
};

struct domain : __singleton<domain> {
  struct global {};
  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

template <class Domain = domain::global>
struct named_category_in : __singleton<named_category_in<Domain>> {
  using __singleton<named_category_in>::__singleton;
};
template <class Domain = domain::global>
struct registered_string_in : __singleton<registered_string_in<Domain>> {
  using __singleton<registered_string_in>::__singleton;
};

// A range's variable is never used, and must not be warned about.
template <class Domain = domain::global> struct __attribute__((unused)) scoped_range_in {
  template <class... Arguments> explicit scoped_range_in(const Arguments &...) noexcept {}
};
template <class Domain = domain::global> struct unique_range_in : scoped_range_in<Domain> {
  using scoped_range_in<Domain>::scoped_range_in;
};

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

struct range_handle {
  constexpr explicit operator bool() const noexcept { return false; }
  constexpr nvtxRangeId_t get_value() const noexcept { return 0; }
};

template <class Domain = domain::global, class... Arguments>
range_handle start_range_in(const Arguments &...) noexcept {
  return {};
}
template <class... Arguments> range_handle start_range(const Arguments &...) noexcept { return {}; }
template <class Domain = domain::global> void end_range_in(range_handle) noexcept {}
inline void end_range(range_handle) noexcept {}
template <class Domain = domain::global, class... Arguments>
void mark_in(const Arguments &...) noexcept {}
template <class... Arguments> void mark(const Arguments &...) noexcept {}

} // namespace v1
} // namespace nvtx3

// These bring their own semicolon, since programs write them with one and without.
#define NVTX3_FUNC_RANGE_IN(Domain) ::nvtx3::scoped_range_in<Domain> __nvtx3_function_range;
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) (void)(condition);
#define NVTX3_FUNC_RANGE_IF(condition) (void)(condition);
