! A Fortran loop under a directive: the compiler makes the launch.
subroutine gray(src, dst, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  integer(c_int32_t), intent(in) :: src(n)
  integer(c_int32_t), intent(out) :: dst(n)
  integer :: i, level
  !$acc parallel loop present(src, dst) private(level)
  do i = 1, n
    level = int(0.299 * ibits(src(i), 0, 8) + 0.587 * ibits(src(i), 8, 8) &
                + 0.114 * ibits(src(i), 16, 8))
    dst(i) = ior(level * 65793, ishft(ibits(src(i), 24, 8), 24))
  end do
end subroutine
