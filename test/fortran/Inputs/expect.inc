! Include this after CONTAINS.
subroutine expect(holds, what)
  logical, intent(in) :: holds
  character(*), intent(in) :: what
  if (.not. holds) error stop what
end subroutine
