// The plugin's options on the host's command line.

#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace {

bool IsSecondCopy = false;

// LLVM aborts on a second option of one name, so a second copy of the plugin reads those of the
// first. In a host of another version there are none, and nothing asks for them.
template <typename Option, typename... Modifiers>
Option *shared(StringRef Name, Modifiers... Rest) {
  if (pebble::majorOfHost() != LLVM_VERSION_MAJOR)
    return nullptr;
  if (cl::Option *Known = cl::getRegisteredOptions().lookup(Name)) {
    IsSecondCopy = true;
    return static_cast<Option *>(Known);
  }
  return new Option(Name, Rest...);
}

auto *RuleTables = shared<cl::list<std::string>>(
    "pebble-rules", cl::value_desc("file or table"),
    cl::desc("Rules for Pebble to run in place of its default table; may repeat"));

auto *TimePhases =
    shared<cl::opt<bool>>("pebble-time-phases", cl::desc("Print where Pebble's time went"));

auto *ReplacesInstCombine = shared<cl::opt<bool>>(
    "pebble-replace-instcombine",
    cl::desc("Run Pebble's table `extended` in the place of each InstCombine"));

} // namespace

extern "C" {

const char *pebble_rules_option(size_t Index) {
  return Index < RuleTables->size() ? (*RuleTables)[Index].c_str() : nullptr;
}

bool pebble_is_second_copy() { return IsSecondCopy; }

bool pebble_replace_option() { return *ReplacesInstCombine; }

bool pebble_time_phases_option() { return *TimePhases; }
}
