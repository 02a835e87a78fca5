# d = "old"
a = "x${1 + 2 * -3 % 4}$${y}\u00e9\n"
b = <<-EOT
  %{ for k, v in { b = 1, a = 2.5e3 } ~}
  ${k}%{ if v > 1 && !false }!%{ else }?%{ endif }
  %{ endfor ~}
  EOT
c = [for i, x in ["a", null, true] : { (i) = x, "k" : [5, 6][1] } if i != 1 ? true : false]
d = { for x in ["a", "a"] : x => 1... } /* end */
