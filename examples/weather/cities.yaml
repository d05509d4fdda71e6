# Each key is the stem of a file in dags/. After a change, run in this folder:
#   daglint generate weather.py.j2 cities.yaml --output dags
weather_oslo:
  city: Oslo
  place: {latitude: 59.91, longitude: 10.75}
  report: true

weather_sao_paulo:
  city: São Paulo
  place: {latitude: -23.55, longitude: -46.63}
  report: false
  schedule: "0 9 * * *"

weather_st_johns:
  city: St. John's
  place: {latitude: 47.56, longitude: -52.71}
  report: true
  schedule: "30 9 * * *"

weather_nairobi:
  city: Nairobi
  place: {latitude: -1.29, longitude: 36.82}
  report: false
