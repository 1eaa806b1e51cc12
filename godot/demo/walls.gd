extends Node3D

# Each is a place and a length, and stands four times around the centre.
const WALLS: Array[Vector3] = [
	Vector3(0, 30, 60), Vector3(0, 6, 8), Vector3(17, 16, 12), Vector3(-19, 9, 7)
]


func _ready() -> void:
	var stone := StandardMaterial3D.new()
	stone.albedo_color = Color(0.4, 0.42, 0.48)
	for plan in WALLS:
		for quarter in 4:
			var wall := CSGBox3D.new()
			wall.size = Vector3(plan.z, 2, 1)
			wall.material = stone
			wall.use_collision = true
			wall.position = Vector3(plan.x, 1, plan.y)
			wall.transform = wall.transform.rotated(Vector3.UP, quarter * PI / 2.0)
			add_child(wall)
