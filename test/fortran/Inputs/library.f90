module library
contains
  pure subroutine fill(t, values, i)
    !$omp declare target
    integer, intent(out) :: t(:)
    integer, intent(in) :: values(:), i
    integer :: k
    do k = 1, size(t)
      t(k) = values(i) * k
    end do
  end subroutine
end module
