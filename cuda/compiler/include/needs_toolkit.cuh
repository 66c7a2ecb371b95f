// Stands in for NVIDIA's headers where clang compiles. The file's verdict is then `unchecked`.
#pragma once

#ifdef __CUDA__
#error it includes a header that only the cuda toolkit has
#endif
