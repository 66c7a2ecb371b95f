// Asks a parallel region where it is, since a program that cannot offload runs on the
// host and says nothing.

extern "C" bool runs_on_host() {
  constexpr int host = 2;  // acc_device_host
  int answer = 1;
#pragma acc parallel num_gangs(1) copyout(answer)
  answer = __builtin_acc_on_device(host);
  return answer != 0;
}
