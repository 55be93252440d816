// A dying worker's account of itself, on standard error. Inside the SDK. docs/sdk/c.md gives the format.
#pragma once

namespace pqtrial::adapter {

// From now on a fatal signal writes the overrun buffer and a backtrace, which ends at this function's caller. Then the
// signal takes its course.
void report_crashes();

}  // namespace pqtrial::adapter
