; RUN: %check-alone gpu plan-regions

; Nothing says that these teams are anonymous, so each stays a group and keeps its number.
define void @kernel() "omp-spirv-kernel" {
  ; CHECK: %team = call i32 @__omp_spirv_team_number()
  %team = call i32 @__omp_spirv_team_number()
  %packs = call i1 @__omp_spirv_packs_teams()
  ; CHECK-NEXT: @use(i32 %team, i1 false)
  call void (...) @use(i32 %team, i1 %packs)
  ret void
}
declare i1 @__omp_spirv_packs_teams() nounwind willreturn memory(none)
